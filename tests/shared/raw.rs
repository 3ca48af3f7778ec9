//! glTF written by hand, for layouts and faults that our own writer never makes.

use serde_json::{Value, json};

pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const FLOAT: u32 = 5126;
pub const SQUARE: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];

#[derive(Clone)]
pub struct Raw {
    pub json: Value,
    pub binary: Vec<u8>,
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

impl Raw {
    /// Accessor 0 and its view hold the positions, and accessor 1 and its view the indices.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut raw = Self { json, binary: Vec::new() };
        raw.accessor(&floats(&SQUARE), FLOAT, "VEC3", 4);
        raw.accessor(&[0, 1, 2, 1, 3, 2], U8, "SCALAR", 6);
        raw.with("/accessors/0/min", json!([0, 0, 0])).with("/accessors/0/max", json!([1, 1, 0]))
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "type": shape, "count": count}))
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Sets the key at a JSON pointer, whose parent must exist.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    /// Adds a clip that moves node 0, with a key at each time.
    pub fn with_keys(mut self, times: &[f32]) -> Self {
        let input = self.accessor(&floats(times), FLOAT, "SCALAR", times.len());
        let output = self.accessor(&vec![0; 12 * times.len()], FLOAT, "VEC3", times.len());
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
        self.with("/animations", json!([{"channels": [channel], "samplers": [{"input": input, "output": output}]}]))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [version, total, text_length, binary_length] =
            [2, 28 + text.len() + self.binary.len(), text.len(), self.binary.len()].map(|it| (it as u32).to_le_bytes());
        [&b"glTF"[..], &version, &total, &text_length, b"JSON", &text, &binary_length, b"BIN\0", &self.binary].concat()
    }

    /// As text, with its buffer at `uri`.
    pub fn gltf(&self, uri: &str) -> String {
        format!("{:#}\n", self.clone().with("/buffers/0/uri", uri.into()).json)
    }
}
