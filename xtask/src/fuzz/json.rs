//! One change to a JSON value.

use fastrand::Rng;
use serde_json::{Value, json};

/// glTF's constants, and the edges of integer types.
const INTEGERS: [i64; 18] =
    [-1, 0, 1, 2, 3, 4, 5, 6, 255, 65_536, 5120, 5121, 5122, 5123, 5125, 5126, 4_294_967_295, i64::MAX];
const FACTORS: [f64; 8] = [0.0, -1.0, 1e-30, 1e-6, 100.0, 1e6, 1e20, 1e38];
const STRINGS: [&str; 12] =
    ["", "SCALAR", "VEC2", "VEC4", "MAT3", "STEP", "CUBICSPLINE", "weights", "scale", "BLEND", "é\u{1b}[2J", "a/../b"];

pub fn mutate(root: &mut Value, random: &mut Rng) {
    let donor = descend(root, random).clone();
    let target = descend(root, random);
    match (random.usize(..8), target) {
        (0, target) => *target = donor,
        (1, target) => {
            *target = [Value::Null, json!([]), json!({}), json!(0), json!(""), json!(true)][random.usize(..6)].take()
        }
        (choice, Value::Array(items)) if !items.is_empty() => {
            let (item, other) = (random.usize(..items.len()), random.usize(..items.len()));
            match choice {
                2 | 3 => _ = items.remove(item),
                4 => items.swap(item, other),
                5 => items.push(items[item].clone()),
                _ => scale(items, FACTORS[random.usize(..FACTORS.len())]),
            }
        }
        (choice, Value::Object(object)) => {
            let lost = random.choice(object.keys()).cloned().filter(|_| choice < 5);
            match lost {
                Some(key) => _ = object.shift_remove(&key),
                None => object.extend([absent_key(random)]),
            }
        }
        (2..=4, Value::Number(number)) if number.is_u64() => {
            *number = number.as_u64().unwrap_or(0).saturating_add_signed(random.i64(-4..=4)).into();
        }
        (2..=6, target) if target.is_f64() => {
            scale(std::slice::from_mut(target), FACTORS[random.usize(..FACTORS.len())]);
        }
        (_, Value::String(text)) => *text = STRINGS[random.usize(..STRINGS.len())].into(),
        (_, target) => *target = INTEGERS[random.usize(..INTEGERS.len())].into(),
    }
}

/// Walks down at random, so that a short list is hit as often as a long one.
fn descend<'a>(value: &'a mut Value, random: &mut Rng) -> &'a mut Value {
    let key = match &*value {
        Value::Array(items) => random.choice(0..items.len()).map(|index| index.to_string()),
        Value::Object(object) => random.choice(object.keys()).map(|key| key.replace('~', "~0").replace('/', "~1")),
        _ => None,
    };
    match key.filter(|_| random.usize(..6) > 0) {
        Some(key) => descend(value.pointer_mut(&format!("/{key}")).expect("a key just picked"), random),
        None => value,
    }
}

fn scale(values: &mut [Value], factor: f64) {
    for value in values {
        *value = value.as_f64().map_or_else(|| value.take(), |number| (number * factor).into());
    }
}

/// Optional keys of glTF, which no change to the present ones would reach.
fn absent_key(random: &mut Rng) -> (String, Value) {
    let (index, factor) = (random.usize(..7), FACTORS[random.usize(..FACTORS.len())]);
    let mut choices = [
        ("scale", json!([factor, factor, factor])),
        ("scale", json!([1.0, factor, 1.0])),
        ("translation", json!([factor, 0.0, 0.0])),
        ("matrix", json!(vec![factor; 16])),
        ("weights", json!(vec![factor; index])),
        ("children", json!([index])),
        ("mesh", json!(0)),
        ("skin", json!(0)),
        ("mode", json!(index)),
        ("targets", json!([{"POSITION": index}])),
        ("normalized", json!(true)),
        ("byteStride", json!(index * 4)),
        ("interpolation", json!("CUBICSPLINE")),
        ("texCoord", json!(index)),
        ("extensions", json!(index)),
        ("extras", json!(index)),
    ];
    let (key, value) = &mut choices[random.usize(..16)];
    ((*key).to_owned(), value.take())
}
