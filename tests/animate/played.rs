//! Plays a clip on its mesh, as an engine does.

use glam::{Mat4, Vec3};
use glbcore::character::{Clip, Figure, Rig, Role};
use glbcore::document::Document;
use glbcore::geometry::Bounds;
use serde_json::Value;

pub struct Played {
    pub clip: Clip,
    pub rig: Rig,
    /// The longest side at rest.
    pub size: f32,
    /// Vertices in each key's frame.
    pub frames: Vec<Vec<Vec3>>,
    worlds: Vec<Vec<Mat4>>,
}

impl Played {
    #[track_caller]
    pub fn new(document: &Document, name: &str) -> Self {
        let clip = Clip::read_all(document).into_iter().find(|clip| clip.name == name).expect(name);
        let figure = Figure::read(document);
        let times = &clip.tracks.iter().max_by_key(|track| track.times.len()).unwrap().times;
        let poses: Vec<_> = times.iter().map(|&time| clip.pose(&figure.rest, time)).collect();
        Self {
            rig: Rig::read(document).unwrap(),
            size: Bounds::of(figure.positions(&figure.rest)).longest_side(),
            frames: poses.iter().map(|pose| figure.positions(pose)).collect(),
            worlds: poses.iter().map(|pose| pose.world(&figure.hierarchy)).collect(),
            clip,
        }
    }

    pub fn extras(&self) -> &Value {
        &self.clip.rest["extras"]
    }

    pub fn matrices(&self, role: Role) -> Vec<Mat4> {
        self.worlds.iter().map(|world| world[self.rig.node(role).unwrap()]).collect()
    }

    pub fn path(&self, role: Role) -> Vec<Vec3> {
        self.matrices(role).iter().map(|matrix| matrix.w_axis.truncate()).collect()
    }

    pub fn range(&self, role: Role) -> Bounds {
        Bounds::of(self.path(role))
    }

    pub fn end(&self, role: Role) -> Vec3 {
        *self.path(role).last().unwrap()
    }

    /// The lowest vertex's height in each frame, as a share of the size.
    pub fn heights(&self) -> impl Iterator<Item = f32> {
        self.frames.iter().map(|frame| Bounds::of(frame.iter().copied()).min.y / self.size)
    }

    /// How far vertices on the floor skid over ground that passes at the recorded speed, summed over the clip, as a
    /// share of the size.
    pub fn slide(&self) -> f32 {
        let velocity: Vec3 = serde_json::from_value(self.extras()["groundVelocity"].clone()).unwrap();
        let moves = self.extras()["rootMotion"] == true;
        let ground = if moves { Vec3::ZERO } else { velocity * self.clip.duration() / (self.frames.len() - 1) as f32 };
        let skids = self.frames.windows(2).map(|pair| {
            let planted = pair[0].iter().zip(&pair[1]).filter(|(from, to)| from.y.max(to.y) < 0.002 * self.size);
            let skids: Vec<f32> = planted.map(|(from, to)| (to - from + ground).with_y(0.0).length()).collect();
            skids.iter().sum::<f32>() / skids.len().max(1) as f32
        });
        skids.sum::<f32>() / self.size
    }

    /// The share of a loop at which a joint is farthest along `direction`.
    pub fn peak(&self, role: Role, direction: Vec3) -> f32 {
        let path = self.path(role);
        let frame = (0..path.len() - 1).max_by(|&a, &b| path[a].dot(direction).total_cmp(&path[b].dot(direction)));
        frame.unwrap() as f32 / (path.len() - 1) as f32
    }
}

/// By how much of a cycle `later` follows `earlier`, from -0.5 to 0.5.
pub fn lag(earlier: f32, later: f32) -> f32 {
    (later - earlier + 0.5).rem_euclid(1.0) - 0.5
}
