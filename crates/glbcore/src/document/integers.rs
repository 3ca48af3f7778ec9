//! glTF lets an integer be written as `4.0` or `4e0`, and some JSON libraries write every number so.

use super::Json;
use serde_json::Value;

/// The keys whose numbers are all integers, at any depth.
const KEYS: &str = "attributes buffer bufferView byteLength byteOffset byteStride children componentType count index \
    indices input inverseBindMatrices joints material mesh mode node nodes output sampler scene skeleton skin source \
    targets texCoord wrapS wrapT";

pub(super) fn respell(object: &mut Json) {
    for (key, value) in object.iter_mut().filter(|(key, _)| !matches!(key.as_str(), "extras" | "extensions")) {
        respell_under(key, value);
    }
}

fn respell_under(key: &str, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| respell_under(key, item)),
        Value::Object(named) if matches!(key, "attributes" | "targets") => {
            named.values_mut().for_each(|item| respell_under(key, item));
        }
        Value::Object(object) => respell(object),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|it| *it == f64::from(*it as u32));
            if let Some(whole) = whole.filter(|_| KEYS.split(' ').any(|known| known == key)) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}
