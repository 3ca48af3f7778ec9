//! How large a model may be. Each limit is checked before the memory behind it is allocated.

use super::{Document, Primitive};
use crate::text::grouped;
use crate::{Error, Result};
use std::io::Read;
use std::path::Path;

#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub most: usize,
    what: &'static str,
    remedy: &'static str,
}

const SPLIT: &str = "Export one character at a time";
const REDUCE: &str = "Export it at a lower resolution";
const TRIM: &str = "Export fewer or shorter clips";
const SHRINK: &str = "Export smaller textures";

/// A model together with the files that it names.
pub const BYTES: Limit = Limit { most: 2 << 30, what: "bytes", remedy: REDUCE };
/// A parsed value takes forty times the two bytes that it needs as text.
pub const JSON_VALUES: Limit = Limit { most: 10_000_000, what: "JSON values", remedy: SPLIT };
pub const TRIANGLES: Limit = Limit { most: 50_000_000, what: "triangles", remedy: REDUCE };
pub const VERTICES: Limit = Limit { most: 150_000_000, what: "vertices", remedy: REDUCE };
/// In one accessor: the corners of the most triangles.
pub const ELEMENTS: Limit = Limit { what: "elements", remedy: "The file is damaged, or far too dense", ..VERTICES };
pub const NODES: Limit = Limit { most: 100_000, what: "nodes", remedy: SPLIT };
pub const DEPTH: Limit = Limit { most: 1024, what: "levels of nodes", remedy: "Flatten the hierarchy" };
pub const KEYS: Limit = Limit { most: 50_000_000, what: "animation keys", remedy: TRIM };
/// Clips are sampled by time, so two keys far apart are as much work as many.
pub const CLIP_SECONDS: Limit = Limit { most: 3600, what: "seconds in one clip", remedy: TRIM };
pub const IMAGE_SIDE: Limit = Limit { most: 16_384, what: "texels along an image's side", remedy: SHRINK };
pub const TEXELS: Limit = Limit { most: 2 << 30, what: "texels", remedy: SHRINK };

impl Limit {
    pub fn check(self, amount: usize) -> Result<()> {
        if amount <= self.most {
            return Ok(());
        }
        let cause = format!("it has {} {}, and the limit is {}", grouped(amount), self.what, grouped(self.most));
        Err(Error::new(cause, self.remedy))
    }
}

/// Bounds the data that a file unpacks to by the data that it stores. Without it a few bytes could claim gigabytes,
/// through accessors with no view, compression, or one mesh used over and over.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    stored: usize,
    spent: usize,
}

impl Allowance {
    /// What any file gets, so that small ones are free to use instances and sparse morph targets.
    const BASE: usize = 32 << 20;
    /// Draco reaches about 30, and sparse morph targets about 100.
    const PER_STORED_BYTE: usize = 1000;
    /// Above the largest mesh that the other limits let through.
    const MOST: usize = 8 << 30;

    pub fn for_stored(stored: usize) -> Self {
        Self { stored, spent: 0 }
    }

    /// Counts another file that the model names.
    pub fn add_stored(&mut self, bytes: usize) -> Result<()> {
        self.stored = self.stored.saturating_add(bytes);
        BYTES.check(self.stored)
    }

    pub fn most(&self) -> usize {
        (Self::BASE + self.stored * Self::PER_STORED_BYTE).min(Self::MOST)
    }

    pub fn left(&self) -> usize {
        self.most().saturating_sub(self.spent)
    }

    /// Call it before allocating.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        let most = self.most();
        if self.spent <= most {
            return Ok(());
        }
        let (stored, spent, most) = (grouped(self.stored), grouped(self.spent), grouped(most));
        Err(Error::new(
            format!("its {stored} bytes would unpack to at least {spent}, and the limit for that size is {most}"),
            "The file is damaged, or repeats its data too often: export one character at a time",
        ))
    }
}

/// The length that a GLB's header gives.
pub(super) fn promised_length(start: &[u8]) -> Option<usize> {
    let after_version = start.strip_prefix(b"glTF")?.get(4..)?;
    Some(u32::from_le_bytes(*after_version.first_chunk()?) as usize)
}

/// Reads a pipe or a download to its end, and refuses one that passes the limit on bytes.
pub fn read_stream(source: impl Read, failed: impl Fn(std::io::Error) -> Error) -> Result<Vec<u8>> {
    const GLB_HEADER: u64 = 12;
    let (mut source, mut bytes) = (source.take(BYTES.most as u64 + 1), Vec::new());
    source.by_ref().take(GLB_HEADER).read_to_end(&mut bytes).map_err(&failed)?;
    let promised = promised_length(&bytes).unwrap_or(0);
    BYTES.check(promised)?;
    // It only saves copies, so a promise that is too large for the memory is left to the reading.
    bytes.try_reserve_exact(promised).ok();
    let Err(error) = source.read_to_end(&mut bytes) else { return BYTES.check(bytes.len()).map(|()| bytes) };
    // Memory can run out before the limit is reached. The limit is then still the cause, if the rest passes it.
    if error.kind() == std::io::ErrorKind::OutOfMemory {
        drop(bytes);
        std::io::copy(&mut source, &mut std::io::sink()).map_err(&failed)?;
        BYTES.check(BYTES.most + 1 - source.limit() as usize)?;
    }
    Err(failed(error))
}

/// `failed` words an error of the file system.
pub(super) fn read_file(path: &Path, failed: impl Fn(std::io::Error) -> Error) -> Result<Vec<u8>> {
    let file = std::fs::File::open(path).map_err(&failed)?;
    let length = file.metadata().map_or(0, |it| usize::try_from(it.len()).unwrap_or(usize::MAX));
    BYTES.check(length)?;
    if length == 0 {
        return read_stream(file, failed);
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|error| failed(error.into()))?;
    file.take(BYTES.most as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// What a model holds once every use of a mesh, an accessor and a skin is counted.
#[derive(Debug, Clone, Copy, Default)]
struct Totals {
    triangles: usize,
    vertices: usize,
    keys: usize,
    bytes: usize,
}

impl Totals {
    /// The bookkeeping for one use of anything, however small.
    const OVERHEAD: usize = 128;

    fn add(&mut self, other: Self, times: usize) {
        let add = |total: &mut usize, amount: usize| *total = total.saturating_add(amount.saturating_mul(times));
        add(&mut self.triangles, other.triangles);
        add(&mut self.vertices, other.vertices);
        add(&mut self.keys, other.keys);
        add(&mut self.bytes, other.bytes.saturating_add(Self::OVERHEAD));
    }
}

/// These run before the other checks, whose work they bound, so they trust no index.
impl Document {
    /// The size of the meshes and keys as floats, with every use counted.
    pub fn unpacked_bytes(&self) -> usize {
        self.totals().bytes
    }

    pub(super) fn check_limits(&self, allowance: Allowance) -> Result<()> {
        NODES.check(self.nodes.len())?;
        let totals = self.totals();
        TRIANGLES.check(totals.triangles)?;
        VERTICES.check(totals.vertices)?;
        KEYS.check(totals.keys)?;
        Allowance::for_stored(allowance.stored).spend(totals.bytes)?;
        let mut texels = 0;
        for (width, height) in self.images.iter().filter_map(|image| image.dimensions()) {
            IMAGE_SIDE.check(width.max(height) as usize)?;
            texels += width as usize * height as usize;
        }
        TEXELS.check(texels)
    }

    fn totals(&self) -> Totals {
        let (mut totals, mut uses) = (Totals::default(), vec![0; self.meshes.len()]);
        for node in &self.nodes {
            let Some(mesh) = node.mesh.filter(|&mesh| mesh < self.meshes.len()) else { continue };
            uses[mesh] += self.instance_count(node);
            let joints = node.skin.and_then(|skin| self.skins.get(skin)).map_or(0, |skin| skin.joints.len());
            let palette = Totals { bytes: joints * size_of::<glam::Mat4>(), ..Totals::default() };
            totals.add(palette, self.meshes[mesh].primitives.len());
        }
        for (mesh, uses) in self.meshes.iter().zip(uses) {
            mesh.primitives.iter().for_each(|primitive| totals.add(self.primitive_totals(primitive), uses.max(1)));
        }
        for matrices in self.skins.iter().filter_map(|skin| skin.inverse_bind_matrices) {
            totals.add(self.accessor_totals(matrices), 1);
        }
        for animation in &self.animations {
            // A pose is kept for every node.
            totals.add(Totals { bytes: self.nodes.len(), ..Totals::default() }, 1);
            for sampler in animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler)) {
                totals.add(Totals { keys: self.count_of(sampler.input), ..self.accessor_totals(sampler.input) }, 1);
                totals.add(self.accessor_totals(sampler.output), 1);
            }
        }
        totals
    }

    fn primitive_totals(&self, primitive: &Primitive) -> Totals {
        let vertices = primitive.attributes.get("POSITION").map_or(0, |&positions| self.count_of(positions));
        let corners = primitive.indices.map_or(vertices, |indices| self.count_of(indices));
        let is_strip_or_fan = primitive.mode.is_some_and(|mode| mode > gltf::json::mesh::TRIANGLES);
        let triangles = if is_strip_or_fan { corners } else { corners / 3 };
        let bytes = primitive.targets.len() * Totals::OVERHEAD;
        let mut totals = Totals { triangles, vertices, keys: 0, bytes };
        let attributes = primitive.attributes.iter().chain(primitive.targets.iter().flatten());
        attributes.map(|it| it.1).chain(&primitive.indices).for_each(|&it| totals.add(self.accessor_totals(it), 1));
        totals
    }

    fn accessor_totals(&self, index: usize) -> Totals {
        let bytes = self.accessors.get(index).map_or(0, |it| it.count * it.width() * size_of::<f32>());
        Totals { bytes, ..Totals::default() }
    }

    fn count_of(&self, accessor: usize) -> usize {
        self.accessors.get(accessor).map_or(0, |accessor| accessor.count)
    }
}
