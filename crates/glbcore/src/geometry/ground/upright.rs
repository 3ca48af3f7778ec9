//! The model turned so that a base would be level, with its floor at zero and a height of one.

use super::mask::Window;
use crate::geometry::{Bounds, Surface};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

/// The top of a base lies under this share of the height.
pub const ZONE: f32 = 0.36;
/// The cosine of the steepest tilt that is looked for, and of the steepest face that counts as level: 30°.
pub const LEVEL: f32 = 0.866;

/// Everything at or under `offset` along `up` is ground.
#[derive(Debug, Clone, Copy)]
pub struct Plane {
    pub up: Vec3,
    pub offset: f32,
}

impl Plane {
    /// Where the plane crosses the Y axis.
    pub fn height(&self) -> f32 {
        self.offset / self.up.y
    }

    pub fn tilt_degrees(&self) -> f32 {
        self.up.xz().length().atan2(self.up.y).to_degrees()
    }
}

pub struct Upright {
    pub surface: Surface,
    pub window: Window,
    up: Vec3,
    floor: f32,
    height: f32,
}

impl Upright {
    /// None for a model that is flat along `up`.
    pub fn new(world: &Surface, up: Vec3) -> Option<Self> {
        let turn = glam::Mat3::from_quat(Quat::from_rotation_arc(up, Vec3::Y));
        let positions = world.positions.iter().map(|&position| turn * position).collect();
        let mut surface = Surface { positions, triangles: world.triangles.clone() };
        let bounds = surface.bounds();
        let (floor, height) = (bounds.min.y, bounds.size().y);
        if height <= bounds.longest_side() * 1e-4 {
            return None;
        }
        let origin = bounds.center().with_y(floor);
        surface.positions.iter_mut().for_each(|position| *position = (*position - origin) / height);
        Some(Self { window: window(&surface), surface, up, floor, height })
    }

    pub fn plane(&self, level: f32) -> Plane {
        Plane { up: self.up, offset: self.floor + level * self.height }
    }

    pub fn level(&self, plane: Plane) -> f32 {
        (plane.offset - self.floor) / self.height
    }
}

/// Around the low triangles, but near enough to the figure that its feet have many cells on a vast floor.
fn window(surface: &Surface) -> Window {
    let (mut low, mut high) = (Bounds::EMPTY, Bounds::EMPTY);
    for corners in (0..surface.triangles.len()).map(|triangle| surface.corners(triangle)) {
        let side = if corners.iter().any(|corner| corner.y < ZONE) { &mut low } else { &mut high };
        *side = corners.into_iter().fold(*side, Bounds::with);
    }
    let figure = if high.min.is_finite() { high } else { low };
    let (center, reach) = (figure.center().xz(), figure.longest_side().max(1.0));
    Window::new(low.min.xz().max(center - reach), low.max.xz().min(center + reach))
}

/// The directions that may be up for a base, likeliest first: across its top, across its underside, and +Y.
pub fn likely_ups(world: &Surface) -> Vec<Vec3> {
    /// A plane that could belong to a base has at least this area, in squared heights.
    const SMALLEST_PLANE: f32 = 0.012;
    /// Directions nearer than this, in radians, give the same cut.
    const SAME: f32 = 0.003;
    let bounds = world.bounds();
    let (height, mut sides) = (bounds.size().y, [Vec::new(), Vec::new()]);
    for triangle in 0..world.triangles.len() {
        if world.corners(triangle).iter().any(|corner| corner.y < bounds.min.y + ZONE * height) {
            let (normal, area) = world.area_normal(triangle).normalize_and_length();
            if area > 0.0 && normal.y.abs() > LEVEL {
                sides[usize::from(normal.y < 0.0)].push((normal.xz() / normal.y, area / (height * height)));
            }
        }
    }
    let planes = sides.iter().map(|slopes| commonest_slope(slopes)).filter(|plane| plane.1 > SMALLEST_PLANE);
    let mut ups: Vec<Vec3> = Vec::new();
    for slope in planes.map(|plane| plane.0).chain([Vec2::ZERO]) {
        let up = if slope.length() < SAME { Vec3::Y } else { Vec3::new(slope.x, 1.0, slope.y).normalize() };
        if ups.iter().all(|known| known.distance(up) >= SAME) {
            ups.push(up);
        }
    }
    ups
}

/// The slope that most area shares, by mean shift from the fullest bin, and the area that has it.
/// The area is zero when that slope does not stand out, as on rough ground.
fn commonest_slope(slopes: &[(Vec2, f32)]) -> (Vec2, f32) {
    const BINS: usize = 25;
    const BIN: f32 = 0.05;
    const STANDS_OUT: f32 = 0.25;
    let middle = (BINS / 2) as f32;
    let mut bins = [0.0; BINS * BINS];
    for &(slope, area) in slopes {
        let bin = (slope / BIN + middle + 0.5).as_uvec2();
        bins[bin.y as usize * BINS + bin.x as usize] += area;
    }
    let fullest = (0..bins.len()).max_by(|&a, &b| f32::total_cmp(&bins[a], &bins[b])).unwrap_or(0);
    let (mut mode, mut support) = ((Vec2::new((fullest % BINS) as f32, (fullest / BINS) as f32) - middle) * BIN, 0.0);
    for radius in [BIN, BIN, BIN / 2.0] {
        let near = slopes.iter().filter(|(slope, _)| slope.distance_squared(mode) < radius * radius);
        let (sum, area) =
            near.fold((Vec2::ZERO, 0.0), |(sum, total), &(slope, area)| (sum + slope * area, total + area));
        (mode, support) = (if area > 0.0 { sum / area } else { mode }, area);
    }
    (mode, if support > STANDS_OUT * bins.iter().sum::<f32>() { support } else { 0.0 })
}
