//! Bakes the swing of a model's spring chains into its clips.

use super::body_motion::BodyMotion;
use super::chain::ParticleChain;
use super::settings::{Spring, Springs};
use super::sheet::Sheet;
use super::solver::{Layer, Obstacles, Solver, Step};
use super::tethers::Tether;
use crate::character::{Chain, Clip, Figure, Garment, KeyReducer, Pose, Property, Rig, Role, Side, Track};
use crate::document::{Document, Influences};
use crate::geometry::{Bounds, smoothstep};
use glam::{Affine3A, Mat4, Quat, Vec3};
use rayon::prelude::*;
use std::collections::BTreeSet;

const KEYS_A_SECOND: f32 = 30.0;
const STEPS_A_KEY: usize = 4;
/// Seconds: the body goes from its bind pose to the clip's first, and the cloth then comes to rest or into its stride.
const LEAD_IN: f32 = 0.3;
const WARM_UP: f32 = 1.0;
/// Seconds at the end of a loop over which the cloth fades into the way that it began.
const LOOP_FADE: f32 = 0.4;
/// Seconds. The keys of a longer clip would not fit in memory.
const LONGEST_CLIP: f32 = 1800.0;
/// Two chains have cloth between them when one triangle has this much weight from each.
const SHARED_WEIGHT: f32 = 0.3;
/// A track whose numbers change by less than this moves nothing.
const STILL: f32 = 1e-4;

/// What the user asks of the baking.
#[derive(Debug, Clone, Copy, Default)]
pub struct ClothBaking {
    /// A factor on every chain's stiffness. With one, cloth that a clip moves already is baked again.
    pub stiffness: Option<f32>,
    /// Leaves the chains still, for an engine that simulates them.
    pub is_off: bool,
}

/// Bakes the chains of a model into clips that are made for it. Returns a warning for each clip that is too long.
pub fn bake_cloth<'a>(
    document: &Document,
    clips: impl IntoIterator<Item = &'a mut Clip>,
    options: ClothBaking,
) -> Vec<String> {
    let Some(baker) = ClothBaker::new(document, options) else { return Vec::new() };
    let (short, long): (Vec<&mut Clip>, Vec<&mut Clip>) =
        clips.into_iter().partition(|it| it.duration() <= LONGEST_CLIP);
    short.into_par_iter().for_each(|clip| baker.solvers.iter().for_each(|solver| baker.bake(solver, clip)));
    long.iter()
        .map(|clip| format!("`{}` is over half an hour long, so its cloth is not baked. Trim it first", clip.name))
        .collect()
}

struct ClothBaker {
    options: ClothBaking,
    /// Chains that hang from other chains come in a later one.
    solvers: Vec<Solver>,
    figure: Figure,
    bind: Pose,
    hips: Option<usize>,
    feet: Vec<usize>,
    /// The nodes of cloth, hair and sleeves, which nothing but this moves.
    cloth: BTreeSet<usize>,
    reducer: KeyReducer,
}

impl ClothBaker {
    /// None for a model with nothing to bake.
    fn new(document: &Document, options: ClothBaking) -> Option<Self> {
        let rig = Rig::read(document).filter(|_| !options.is_off)?;
        let has_springs = document.extensions_used().any(|name| name.starts_with("VRM"));
        let figure = (has_springs || !rig.cloth_chains().is_empty()).then(|| Figure::read(document))?;
        let bind = Pose::bind(document, &figure.hierarchy);
        let world = bind.world(&figure.hierarchy);
        let stored = Springs::read(document, &figure.hierarchy, &world);
        let Springs { chains: mut waiting, colliders } = stored.unwrap_or_else(|| Springs::fit(&rig, &figure, &bind));
        let positions = figure.positions(&bind);
        let bounds = Bounds::of(positions.iter().copied());
        let empty = Solver {
            chains: Vec::new(),
            rest: Vec::new(),
            layers: Vec::new(),
            tethers: Vec::new(),
            is_in_sheet: Vec::new(),
            colliders,
            bind: world.iter().map(|&matrix| Affine3A::from_mat4(matrix)).collect(),
            floor: rig.floor_under_cloth(&world).unwrap_or(bounds.min.y),
            height: Some(bounds.size().y).filter(|height| height.is_normal() && *height > 0.0)?,
        };
        let mut is_taken = vec![false; world.len()];
        waiting.retain(|it| it.joints.iter().all(|joint| !std::mem::replace(&mut is_taken[joint.node], true)));
        waiting.retain(|spring| !spring.joints.is_empty());
        let mut solvers = Vec::new();
        while !waiting.is_empty() {
            let swinging: BTreeSet<usize> = waiting.iter().flat_map(|it| &it.joints).map(|joint| joint.node).collect();
            let is_free =
                |it: &mut Spring| !figure.hierarchy.lineage(it.joints[0].node).skip(1).any(|it| swinging.contains(&it));
            let free: Vec<Spring> = waiting.extract_if(.., is_free).collect();
            let solver = solver(empty.clone(), &free, &rig, &figure, &world);
            let tethers = Tether::all(&solver.chains, &solver.rest, &rig, &figure, &positions, &world);
            solvers.push(Solver { tethers, ..solver });
        }
        solvers.retain(|solver| !solver.chains.is_empty());
        solvers.first()?;
        Some(Self {
            options,
            solvers,
            hips: rig.node(Role::Hips),
            feet: Side::BOTH.into_iter().filter_map(|side| rig.node(Role::Foot(side))).collect(),
            cloth: rig.cloth_chains().into_iter().flat_map(|chain| rig.chain(chain)).collect(),
            reducer: KeyReducer::new(&figure),
            figure,
            bind,
        })
    }

    /// Chains that the clip moves already are left as they are.
    fn bake(&self, solver: &Solver, clip: &mut Clip) {
        let moves = |track: &&Track| {
            let mut keys = (1..track.times.len()).flat_map(|key| track.key_value(key).iter().zip(track.key_value(0)));
            keys.any(|(value, first)| (value - first).abs() > STILL)
        };
        let mut moved: BTreeSet<usize> = clip.tracks.iter().filter(moves).map(|track| track.node).collect();
        moved.retain(|node| self.options.stiffness.is_none() || !self.cloth.contains(node));
        let is_open = |chain: &ParticleChain| chain.links.iter().all(|link| !moved.contains(&link.node));
        let moves_body = clip.tracks.iter().any(|track| track.property != Property::Morphs);
        if !moves_body || !solver.chains.iter().any(is_open) {
            return;
        }
        let (times, frames) = self.simulate(solver, clip);
        let links = solver.chains.iter().flat_map(|chain| chain.links.iter().map(move |link| (chain, link.node)));
        let track = |(index, (_, node)): (usize, (&ParticleChain, usize))| {
            let rotations = frames.iter().scan(frames[0][index], |before, frame| {
                *before = if frame[index].dot(*before) < 0.0 { -frame[index] } else { frame[index] };
                Some(before.to_array())
            });
            Track::linear(node, Property::Rotation, times.clone(), rotations.flatten().collect())
        };
        let mut baked =
            Clip { tracks: links.enumerate().filter(|it| is_open(it.1.0)).map(track).collect(), ..Clip::default() };
        baked.tracks.retain(|track| track.values.iter().all(|value| value.is_finite()));
        // Cloth bears no weight, so a few millimetres do not show.
        self.reducer.reduce(&mut baked, 8.0 * KeyReducer::DEFAULT_ERROR);
        let nodes: BTreeSet<usize> = baked.tracks.iter().map(|track| track.node).collect();
        clip.tracks.retain(|track| track.property != Property::Rotation || !nodes.contains(&track.node));
        clip.tracks.extend(baked.tracks);
    }

    /// The time of each key, and there the local rotation of every link.
    fn simulate(&self, solver: &Solver, clip: &Clip) -> (Vec<f32>, Vec<Vec<Quat>>) {
        let anchors = solver.chains.iter().flat_map(|chain| chain.center.into_iter().chain([chain.anchor]));
        let watched: Vec<usize> = anchors
            .chain(solver.colliders.iter().map(|it| it.node))
            .chain(self.hips)
            .chain(self.feet.clone())
            .collect();
        let mut body = BodyMotion::new(clip, &self.figure.hierarchy, &self.figure.rest, watched.iter().copied());
        let (seconds, keys) = (body.seconds, (body.seconds * KEYS_A_SECOND).round() as usize);
        let may_loop = keys > 1 && clip.rest.get("extras").is_none_or(|extras| extras["loop"] != false);
        let wrap = self.hips.filter(|_| may_loop).and_then(|hips| body.wrap(hips, &watched, solver.height));
        let wind = wrap.map_or(Vec3::ZERO, |_| body.floor_velocity(&self.feet, solver.height));
        let key_seconds = if keys > 0 { seconds / keys as f32 } else { 1.0 / KEYS_A_SECOND };
        let (step_seconds, stiffness) = (key_seconds / STEPS_A_KEY as f32, self.options.stiffness.unwrap_or(1.0));

        // A loop warms up on its own last keys, and any other clip on its first pose.
        let early = (WARM_UP / key_seconds).ceil() as isize;
        let key_of = |key: isize| if wrap.is_some() { key.rem_euclid(keys as isize) } else { key.max(0) } as f32;
        let (first, lead_steps) = (key_of(-early) * key_seconds, (LEAD_IN / step_seconds).ceil());
        let mut state = solver.start(body.towards(first, Some((&self.bind, 1.0))));
        for step in 1..=lead_steps as usize {
            let world = body.towards(first, Some((&self.bind, 1.0 - step as f32 / lead_steps)));
            solver.step(&mut state, &Step { world, seconds: step_seconds, wind, stiffness });
        }
        let mut frames: Vec<Vec<Quat>> = Vec::new();
        for key in -early..keys as isize {
            let is_playing = f32::from(wrap.is_some() || key >= 0);
            let time = |step: usize| key_of(key) * key_seconds + is_playing * step as f32 * step_seconds;
            for step in 1..=STEPS_A_KEY {
                solver.step(&mut state, &Step { world: body.at(time(step)), seconds: step_seconds, wind, stiffness });
            }
            let world = body.at(time(STEPS_A_KEY));
            let rotations =
                solver.chains.iter().flat_map(|it| it.rotations(&self.bind, world[it.anchor], &state.positions));
            frames.push(rotations.collect());
            wrap.filter(|_| key_of(key + 1) == 0.0).into_iter().for_each(|wrap| state.teleport(wrap));
        }
        let start = frames.len() - 1 - keys;
        if wrap.is_some() {
            close_loop(&mut frames, keys, ((LOOP_FADE / key_seconds) as usize).clamp(1, keys).min(start));
        }
        let time = |key: usize| if key == keys { seconds } else { key as f32 * key_seconds };
        ((0..=keys).map(time).collect(), frames.split_off(start))
    }
}

/// Fades the last frames into those one lap earlier, so that the last is exactly the lap's first.
fn close_loop(frames: &mut [Vec<Quat>], lap: usize, fade: usize) {
    let last = frames.len() - 1;
    for back in 0..fade {
        let (earlier, share) = (frames[last - back - lap].clone(), smoothstep(0.0, fade as f32, back as f32));
        frames[last - back]
            .iter_mut()
            .zip(earlier)
            .for_each(|(own, earlier)| *own = if back == 0 { earlier } else { earlier.slerp(*own, share) });
    }
}

/// Adds chains to an empty solver, with a sheet for its skirt and one for its cape.
fn solver(mut solver: Solver, springs: &[Spring], rig: &Rig, figure: &Figure, world: &[Mat4]) -> Solver {
    let noted = |node: usize| if let Some(Role::Link(chain, _)) = rig.notes[node].role { Some(chain) } else { None };
    for spring in springs {
        let is_draped = noted(spring.joints[0].node).is_some();
        solver.chains.extend(ParticleChain::new(spring, &figure.hierarchy, world, is_draped, &mut solver.rest));
    }
    solver.is_in_sheet = vec![false; solver.chains.len()];
    let (neighbours, mut underneath) = (neighbours(&solver.chains, figure), Vec::new());
    for garment in [Garment::Skirt, Garment::Cape] {
        let is_own =
            |&chain: &usize| noted(solver.chains[chain].links[0].node).and_then(Chain::garment) == Some(garment);
        let pairs: Vec<[usize; 2]> = neighbours.iter().copied().filter(|pair| pair.iter().all(is_own)).collect();
        let Some(first) = pairs.first().map(|pair| &solver.chains[pair[0]]) else { continue };
        pairs.iter().flatten().for_each(|&chain| solver.is_in_sheet[chain] = true);
        let own = || pairs.iter().flatten().collect::<BTreeSet<_>>().into_iter().map(|&chain| &solver.chains[chain]);
        let ends: Vec<(usize, f32)> =
            own().flat_map(|it| (it.particles.start + 1..).zip(it.links.iter().map(|it| it.radius))).collect();
        let thickness = ends.iter().map(|end| end.1).sum::<f32>() / ends.len() as f32;
        let colliders = first.colliders.iter().map(|&collider| &solver.colliders[collider]);
        let obstacles = Obstacles::new(colliders, &solver.bind, std::mem::replace(&mut underneath, ends));
        let pairs: Vec<[&ParticleChain; 2]> =
            pairs.iter().map(|pair| pair.map(|chain| &solver.chains[chain])).collect();
        let (axis, balls) = (world[first.anchor].w_axis.truncate(), obstacles.balls(&solver.bind, &solver.rest));
        solver.layers.push(Layer { sheet: Sheet::new(&pairs, &solver.rest, axis, &balls, thickness), obstacles });
    }
    solver
}

/// The pairs of chains that share triangles.
fn neighbours(chains: &[ParticleChain], figure: &Figure) -> BTreeSet<[usize; 2]> {
    let mut chain_of = vec![None; figure.hierarchy.parents.len()];
    for (index, chain) in chains.iter().enumerate().filter(|it| it.1.is_draped) {
        chain.links.iter().for_each(|link| chain_of[link.node] = Some(index));
    }
    let carriers = |influences: Influences| {
        let own: Vec<(usize, f32)> =
            influences.iter().filter_map(|it| Some((chain_of[it.0 as usize]?, it.1))).collect();
        let total = |chain: usize| own.iter().filter(|it| it.0 == chain).map(|it| it.1).sum::<f32>();
        own.iter().map(|it| it.0).filter(|&chain| total(chain) > SHARED_WEIGHT).collect::<Vec<usize>>()
    };
    let (carriers, mut pairs): (Vec<Vec<usize>>, _) =
        (figure.node_influences().into_iter().map(carriers).collect(), BTreeSet::new());
    for triangle in &figure.triangles {
        let mut own: Vec<usize> = triangle.iter().flat_map(|&vertex| &carriers[vertex as usize]).copied().collect();
        own.sort_unstable();
        own.dedup();
        // A triangle with more lies across a robe's underside.
        pairs.extend(<[usize; 2]>::try_from(own));
    }
    pairs
}
