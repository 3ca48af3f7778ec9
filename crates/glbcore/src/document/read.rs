//! From bytes to a checked document: the GLB container, glTF text, and the files that it names.

use super::buffers::Buffers;
use super::import::{self, Format};
use super::impostors::{self, GIVE_A_MODEL};
use super::limits::{self, Allowance};
use super::{Document, Json, check};
use crate::{Error, Result};
use base64::Engine;
use bytes::Bytes;
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Where a model came from, which decides the other files that it may pull in.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// None for standard input.
    pub path: Option<PathBuf>,
    pub allow_outside: bool,
}

impl Origin {
    /// Reads a data URI, or a file named relative to the model.
    pub(super) fn fetch_uri(&self, uri: &str) -> Result<Bytes> {
        if let Some(data) = uri.strip_prefix("data:") {
            let text = data.split_once(";base64,").ok_or_else(|| Error::damaged("a data URI is not base64"))?.1;
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(text.trim_end_matches('='));
            return decoded
                .map(Bytes::from)
                .map_err(|error| Error::damaged(format!("a data URI is cut or garbled: {error}")));
        }
        self.fetch_file(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
    }

    /// Reads a file named relative to the model, which must lie in the model's folder or below it.
    pub fn fetch_file(&self, name: &str) -> Result<Bytes> {
        let portable = name.replace('\\', "/");
        // Two leading slashes name a network share on Windows.
        if portable.contains("://") || portable.starts_with("//") {
            return Err(Error::new(
                format!("it refers to the address {name}, and nothing is read from the network"),
                "Put the file beside the model and name it by a relative path",
            ));
        }
        let Some(model) = &self.path else {
            return Err(Error::new(
                format!("it refers to the file {name}, which a pipe does not carry"),
                "Name the model as an argument instead",
            ));
        };
        let missing = |error: std::io::Error| {
            Error::new(format!("cannot read {name}, which it refers to: {error}"), "Put that file beside the model")
        };
        let folder = model.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let path = folder.join(portable).canonicalize().map_err(missing)?;
        if !self.allow_outside && !path.starts_with(folder.canonicalize().map_err(missing)?) {
            return Err(Error::new(
                format!("it refers to {name}, outside its own folder"),
                "Pass --allow-outside if you trust the model",
            ));
        }
        if !path.is_file() {
            return Err(Error::new(
                format!("it refers to {name}, which is not a regular file"),
                "Put that file beside the model",
            ));
        }
        limits::read_file(&path, missing).map(Bytes::from)
    }
}

impl Document {
    /// Reads a model file. Errors name it.
    pub fn open(path: &Path, allow_outside: bool) -> Result<Self> {
        let origin = Origin { path: Some(path.to_owned()), allow_outside };
        limits::read_file(path, unreadable)
            .and_then(|bytes| Self::read(bytes, &origin))
            .map_err(|error| error.in_file(path.display()))
    }

    pub fn read_stream(stream: impl std::io::Read, origin: &Origin) -> Result<Self> {
        Self::read(limits::read_all(stream, 0).map_err(unreadable)?, origin)
    }

    pub fn read(bytes: impl Into<Bytes>, origin: &Origin) -> Result<Self> {
        let bytes = bytes.into();
        limits::BYTES.check(bytes.len())?;
        impostors::refuse(&bytes, origin.path.is_none())?;
        let allowance = Allowance::for_stored(bytes.len());
        if let Some(format) = Format::of(&bytes) {
            return import::import(&bytes, format, origin, allowance);
        }
        let (text, binary) = if bytes.starts_with(b"glTF") { split_glb(&bytes)? } else { (bytes, None) };
        from_json(parse_json(&text)?, binary, origin, allowance)
    }
}

fn unreadable(error: std::io::Error) -> Error {
    Error::new(format!("cannot read it: {error}"), "Check the path")
}

fn parse_json(bytes: &[u8]) -> Result<Json> {
    // Byte-order marks and the zeros of UTF-16 are not graphic.
    if bytes.iter().find(|byte| byte.is_ascii_graphic()) != Some(&b'{') {
        return Err(Error::new("it is not a model in a known format", GIVE_A_MODEL));
    }
    limits::JSON_VALUES.check(bytes.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count())?;
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    serde_json::from_str(crate::text::decode(bytes)?.trim_end_matches('\0')).map_err(|error| {
        let fault = if error.is_eof() { "truncated" } else { "invalid" };
        Error::damaged(format!("its JSON is {fault}: {error}"))
    })
}

fn split_glb(bytes: &Bytes) -> Result<(Bytes, Option<Bytes>)> {
    const SHORTEST: usize = 20;
    let promised = bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&raw| u32::from_le_bytes(raw) as usize);
    if bytes.len() < promised.max(SHORTEST) {
        return Err(Error::damaged(format!("it is truncated: {} bytes of {}", bytes.len(), promised.max(SHORTEST))));
    }
    if promised < SHORTEST {
        return Err(Error::damaged(format!("its header gives a length of {promised} bytes")));
    }
    if bytes[4..8] != 2u32.to_le_bytes() {
        return Err(Error::new(format!("it is a GLB of version {}", bytes[4]), "Convert it to glTF 2.0"));
    }
    let glb = gltf::Glb::from_slice(&bytes[..promised])
        .map_err(|error| Error::damaged(format!("its GLB container is invalid: {error}")))?;
    Ok((bytes.slice_ref(&glb.json), glb.bin.map(|binary| bytes.slice_ref(&binary))))
}

/// Removes one of the top-level lists and parses its items, naming the one that is wrong.
pub(super) fn take_list<T: for<'a> Deserialize<'a>>(json: &mut Json, key: &str) -> Result<Vec<T>> {
    let parse = |(index, item): (usize, Value)| {
        T::deserialize(item).map_err(|error| Error::damaged(format!("{key}[{index}] is invalid: {error}")))
    };
    match json.shift_remove(key) {
        None | Some(Value::Null) => Ok(Vec::new()),
        Some(Value::Array(items)) => items.into_iter().enumerate().map(parse).collect(),
        Some(_) => Err(Error::damaged(format!("`{key}` is not a list"))),
    }
}

fn from_json(mut json: Json, binary: Option<Bytes>, origin: &Origin, allowance: Allowance) -> Result<Document> {
    match json.get("asset").and_then(|asset| asset["version"].as_str()) {
        Some(version) if version.starts_with('2') => {}
        Some(version) => return Err(Error::new(format!("it is glTF {version}"), "Convert it to glTF 2.0")),
        None => return Err(Error::new("it is JSON without `asset.version`, so not glTF", GIVE_A_MODEL)),
    }
    super::integers::respell(&mut json);
    let mut buffers = Buffers::load(&mut json, binary, origin, allowance)?;
    let objects = |list: Vec<Json>| list.into_iter().map(Value::Object).collect();
    let mut document = Document {
        accessors: buffers.take_accessors(&mut json)?,
        images: buffers.take_images(&mut json, origin)?,
        scenes: take_list(&mut json, "scenes")?,
        nodes: take_list(&mut json, "nodes")?,
        meshes: take_list(&mut json, "meshes")?,
        skins: take_list(&mut json, "skins")?,
        animations: take_list(&mut json, "animations")?,
        materials: objects(take_list(&mut json, "materials")?),
        textures: objects(take_list(&mut json, "textures")?),
        scene: json.shift_remove("scene").as_ref().and_then(super::as_index),
        rest: json,
        ..Document::default()
    };
    let from_draco = document.decode_draco(&mut buffers)?;
    document.check_limits(buffers.allowance)?;
    check::check(&mut document)?;
    if !document.unknown_extensions().is_empty() {
        let mut unused: std::collections::BTreeSet<usize> = (0..document.accessors.len()).collect();
        document.visit_accessor_indices(|index, _| _ = unused.remove(index));
        unused.retain(|&index| document.accessors[index].count > 0);
        document.foreign = super::ForeignData { accessors: unused, views: buffers.into_unused_views()? };
    }
    document.dequantize();
    document.mend_draco_rounding(&from_draco);
    document.undeclare_decoded_extensions();
    document.drop_empty_meshes()?;
    Ok(document)
}
