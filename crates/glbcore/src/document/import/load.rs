//! Telling FBX and OBJ by their content, and having ufbx parse them within the limits.

use crate::document::Origin;
use crate::document::limits::{self, Allowance};
use crate::{Error, Result};
use ufbx::{AllocatorOpts, ErrorType, LoadOpts, WarningType};

/// A text format shows itself within this many bytes, whatever comments come first.
const LOOKAHEAD: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Fbx,
    Obj,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(b"Kaydara FBX") {
            return Some(Self::Fbx);
        }
        if bytes.starts_with(b"glTF") {
            return None;
        }
        lines(&bytes[..bytes.len().min(LOOKAHEAD)]).find_map(|line| match line {
            _ if line.starts_with(b"; FBX") || line.starts_with(b"FBXHeaderExtension:") => Some(Self::Fbx),
            [b'v', b' ' | b'\t', ..] => Some(Self::Obj),
            _ => None,
        })
    }
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text)
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    without_mark(text).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
}

pub(super) fn allocator(allowance: &Allowance) -> AllocatorOpts {
    AllocatorOpts { memory_limit: allowance.most(), ..AllocatorOpts::default() }
}

pub(super) fn load(
    bytes: &[u8],
    format: Format,
    origin: &Origin,
    allowance: &mut Allowance,
    warnings: &mut Vec<String>,
) -> Result<ufbx::SceneRoot> {
    let is_obj = format == Format::Obj;
    let library = if is_obj { material_library(bytes, origin, allowance, warnings)? } else { Vec::new() };

    let options = LoadOpts {
        temp_allocator: allocator(allowance),
        result_allocator: allocator(allowance),
        file_format: if is_obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx },
        obj_mtl_data: library.as_slice().into(),
        node_depth_limit: limits::DEPTH.most as u32,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        scale_helper_name: "Scale".into(),
        use_blender_pbr_material: true,
        clean_skin_weights: true,

        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(without_mark(bytes), options).map_err(|error| explain(&error, allowance))?;
    for warning in &scene.metadata.warnings {
        match warning.type_ {
            WarningType::IndexClamped if is_obj => {
                return Err(Error::damaged("a face names a vertex that the file does not have"));
            }
            WarningType::IndexClamped
            | WarningType::TruncatedArray
            | WarningType::MissingGeometryData
            | WarningType::UnsupportedVersion => warnings.push(format!("it may be damaged: {}", warning.description)),
            _ => {}
        }
    }
    Ok(scene)
}

/// The text of the MTL files that an OBJ names.
fn material_library(
    obj: &[u8],
    origin: &Origin,
    allowance: &mut Allowance,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let mut names: Vec<&[u8]> = lines(obj).filter_map(|line| line.strip_prefix(b"mtllib")).collect();
    names.sort_unstable();
    names.dedup();
    let mut library = Vec::new();
    for name in names.into_iter().map(|name| String::from_utf8_lossy(name.trim_ascii())) {
        let renamed = origin.path.as_ref().and_then(|path| Some(path.with_extension("mtl").file_name()?.to_owned()));
        let or_renamed = |error: Error| renamed.and_then(|it| origin.fetch_file(it.to_str()?).ok()).ok_or(error);
        match origin.fetch_file(&name).or_else(or_renamed) {
            Ok(text) => {
                allowance.add_stored(text.len())?;
                library.extend(without_mark(&text).iter().chain(b"\n"));
            }
            Err(error) => warnings.push(format!("the materials are left out: {}. {}", error.cause, error.remedy)),
        }
    }
    Ok(library)
}

pub(super) fn explain(error: &ufbx::Error, allowance: &Allowance) -> Error {
    let past_limit = match error.type_ {
        ErrorType::MemoryLimit | ErrorType::AllocationLimit => allowance.clone().spend(allowance.most() + 1).err(),
        ErrorType::NodeDepthLimit => limits::DEPTH.check(limits::DEPTH.most + 1).err(),
        _ => None,
    };
    past_limit.unwrap_or_else(|| match error.type_ {
        ErrorType::OutOfMemory => Error::new("there is not enough memory to read it", "Export one character at a time"),
        ErrorType::UnsupportedVersion => Error::new("its version of FBX is unknown", "Export it as FBX 2020 or GLB"),
        ErrorType::TruncatedFile => Error::damaged("it is truncated"),
        ErrorType::BadIndex => Error::damaged("a face names a vertex that the file does not have"),
        _ => Error::damaged(format!("it is truncated or garbled ({})", error.description.to_lowercase())),
    })
}
