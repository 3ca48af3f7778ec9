//! From a document to GLB: drops unused accessors and lays the rest out in one buffer.

use super::accessor::Usage;
use super::{Accessor, Document, Json};
use crate::{Error, Result};
use bytes::Bytes;
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A JSON list in which some indices are spoken for, because an unknown extension may point at them.
struct Slots(Vec<Option<Value>>, usize);

impl Slots {
    fn reserving(indices: impl Iterator<Item = usize>) -> Self {
        let mut slots = Vec::new();
        for index in indices {
            slots.resize(slots.len().max(index + 1), None);
            slots[index] = Some(Value::Null);
        }
        Self(slots, 0)
    }

    fn claim(&mut self) -> usize {
        let Self(slots, next) = self;
        while slots.get(*next).is_some_and(Option::is_some) {
            *next += 1;
        }
        slots.resize(slots.len().max(*next + 1), None);
        slots[*next] = Some(Value::Null);
        *next
    }

    fn fill(&mut self, index: usize, value: Json) {
        self.0[index] = Some(value.into());
    }

    fn finish(self, filler: &Value) -> Vec<Value> {
        self.0.into_iter().map(|slot| slot.unwrap_or_else(|| filler.clone())).collect()
    }
}

/// The buffer as a list of pieces, so that nothing is copied before it is written.
struct Layout {
    pieces: Vec<Bytes>,
    length: usize,
    views: Slots,
}

impl Layout {
    fn append(&mut self, bytes: Bytes) {
        let padding = bytes.len().next_multiple_of(4) - bytes.len();
        self.length += bytes.len() + padding;
        self.pieces.extend([bytes, Bytes::from_static(&[0; 3][..padding])]);
    }

    fn describe_view(&mut self, index: usize, start: usize, length: usize, mut view: Json) {
        view.extend([
            ("buffer".into(), 0.into()),
            ("byteOffset".into(), start.into()),
            ("byteLength".into(), length.into()),
        ]);
        self.views.fill(index, view);
    }

    fn put_view(&mut self, index: usize, bytes: Bytes, view: Json) {
        self.describe_view(index, self.length, bytes.len(), view);
        self.append(bytes);
    }

    fn add_view(&mut self, bytes: Bytes, view: Json) -> usize {
        let index = self.views.claim();
        self.put_view(index, bytes, view);
        index
    }

    /// Vertex elements must start on multiples of four bytes.
    fn add_vertex_view(&mut self, accessor: &Accessor) -> usize {
        let (size, stride) = (accessor.element_size(), accessor.element_size().next_multiple_of(4));
        let mut bytes = accessor.bytes.clone();
        if stride != size {
            let mut padded = vec![0; accessor.count * stride];
            padded.chunks_mut(stride).zip(bytes.chunks(size)).for_each(|(to, from)| to[..size].copy_from_slice(from));
            bytes = padded.into();
        }
        self.add_view(
            bytes,
            Json::from_iter([("byteStride".into(), stride.into()), ("target".into(), ARRAY_BUFFER.into())]),
        )
    }
}

fn describe_accessor(accessor: &Accessor, view: usize, offset: usize) -> Json {
    let mut json = Json::from_iter([
        ("bufferView".into(), view.into()),
        ("componentType".into(), accessor.component.as_gl_enum().into()),
        ("count".into(), accessor.count.into()),
        ("type".into(), json!(accessor.shape)),
    ]);
    json.extend((offset > 0).then(|| ("byteOffset".into(), offset.into())));
    json.extend(accessor.normalized.then(|| ("normalized".into(), true.into())));
    json.extend(accessor.rest.clone());
    json
}

impl Document {
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        Ok(self.to_glb_pieces()?.concat())
    }

    /// The GLB as pieces to be written in order. They share the document's memory.
    pub fn to_glb_pieces(&self) -> Result<Vec<Bytes>> {
        let (json, mut pieces) = self.pack()?;
        let mut text = Value::Object(json).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let binary: usize = pieces.iter().map(Bytes::len).sum();
        let total = 20 + text.len() + if binary > 0 { 8 + binary } else { 0 };
        if u32::try_from(total).is_err() {
            return Err(Error::new(
                "the result is over the 4 GiB that a GLB can hold",
                "Decimate it or shrink its textures",
            ));
        }
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(total), word(text.len()), *b"JSON"].concat();
        let binary_header = (binary > 0).then(|| [word(binary), *b"BIN\0"].concat());
        pieces.splice(0..0, [header, text].into_iter().chain(binary_header).map(Bytes::from));
        Ok(pieces)
    }

    /// The glTF JSON, and the pieces that make up its one buffer.
    pub fn pack(&self) -> Result<(Json, Vec<Bytes>)> {
        super::check::refuse_overflow(self)?;
        let mut layout =
            Layout { pieces: Vec::new(), length: 0, views: Slots::reserving(self.foreign.views.keys().copied()) };
        for (&index, (view, bytes)) in &self.foreign.views {
            layout.put_view(index, bytes.clone(), view.clone());
        }
        let mut renumbered = self.clone();
        let accessors = renumbered.lay_out_accessors(&mut layout);
        let mut images = Vec::new();
        for image in &self.images {
            let mut json = image.rest.clone();
            json.insert("mimeType".into(), image.mime_type.as_str().into());
            json.insert("bufferView".into(), layout.add_view(image.bytes.clone(), Json::new()).into());
            images.push(Value::Object(json));
        }
        renumbered.rest.entry("asset").or_insert_with(|| json!({"version": "2.0", "generator": "glb-tools"}));
        let Ok(Value::Object(mut json)) = serde_json::to_value(&renumbered) else {
            return Err(Error::damaged("the result cannot be written as JSON"));
        };
        let views = layout.views.finish(&json!({"buffer": 0, "byteLength": 4}));
        let buffers = Vec::from_iter((layout.length > 0).then(|| json!({"byteLength": layout.length})));
        for (key, list) in [("images", images), ("accessors", accessors), ("bufferViews", views), ("buffers", buffers)]
        {
            json.extend((!list.is_empty()).then(|| (key.into(), list.into())));
        }
        Ok((json, layout.pieces))
    }

    /// Renumbers the accessors in use, in the order of first use, and returns their JSON.
    fn lay_out_accessors(&mut self, layout: &mut Layout) -> Vec<Value> {
        let mut slots = Slots::reserving(self.foreign.accessors.iter().copied());
        let mut placed: BTreeMap<(usize, Usage), usize> =
            self.foreign.accessors.iter().map(|&it| ((it, Usage::Other), it)).collect();
        self.visit_accessor_indices(|index, usage| {
            *index = *placed.entry((*index, usage)).or_insert_with(|| slots.claim())
        });
        let mut ordered: Vec<(Usage, usize, &Accessor)> =
            placed.iter().map(|(&(old, usage), &new)| (usage, new, &self.accessors[old])).collect();
        ordered.sort_by_key(|&(usage, new, _)| (usage, new));
        // Clips have thousands of small accessors, so they share the last view. A view may have only one use.
        let mut shared = None;
        for (usage, index, accessor) in ordered {
            let (view, offset) = match usage {
                Usage::Vertices => (layout.add_vertex_view(accessor), 0),
                Usage::Indices => {
                    let view = Json::from_iter([("target".into(), ELEMENT_ARRAY_BUFFER.into())]);
                    (layout.add_view(accessor.bytes.clone(), view), 0)
                }
                Usage::Other => (layout.add_view(accessor.bytes.clone(), Json::new()), 0),
                Usage::Keys => {
                    let (view, start) = *shared.get_or_insert_with(|| (layout.views.claim(), layout.length));
                    let offset = layout.length - start;
                    layout.append(accessor.bytes.clone());
                    (view, offset)
                }
            };
            slots.fill(index, describe_accessor(accessor, view, offset));
        }
        if let Some((view, start)) = shared {
            layout.describe_view(view, start, layout.length - start, Json::new());
        }
        slots.finish(&json!({"componentType": gltf::json::accessor::FLOAT, "count": 1, "type": "SCALAR"}))
    }
}
