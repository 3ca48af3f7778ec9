//! Makes one edit.

use crate::edit::{Action, Edit};
use crate::mirror::Mirror;
use crate::skin::{Skin, accumulate};
use crate::{blur, place};
use glbcore::Result;
use glbcore::character::Binding;
use glbcore::document::Influences;
use glbcore::text::count;
use serde::Serialize;

/// About a third of a limb's thickness, as a share of the body's size.
const USUAL_REACH: f32 = 0.015;

/// What an edit came to, in points of the surface.
#[derive(Default, Serialize)]
pub struct Stroke {
    selected: usize,
    changed: usize,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

pub fn apply(edit: &Edit, skin: &mut Skin) -> Result<Stroke> {
    let mut stroke = Stroke::default();
    stroke.paint(edit, skin, |joint| joint)?;
    if edit.both_sides {
        let mirror = Mirror::of(&skin.binding)?;
        stroke.paint(&edit.moved(|point| mirror.reflect(point), 1.0), skin, |joint| mirror.twin(joint))?;
    }
    Ok(stroke)
}

impl Stroke {
    /// `meant` turns each bone that the edit names into the one to paint.
    fn paint(&mut self, edit: &Edit, skin: &mut Skin, meant: impl Fn(u32) -> u32) -> Result<()> {
        let bone = |name: &str| skin.binding.find(name).map(|joint| meant(joint as u32));
        let (action, strengths) = (edit.action(bone)?, place::strengths(edit, skin, bone)?);
        let selected: Vec<usize> = (0..strengths.len()).filter(|&point| strengths[point] > 0.0).collect();
        let each = |paint: &dyn Fn(&Influences, f32) -> Influences| -> Vec<(usize, Influences)> {
            selected.iter().map(|&point| (point, paint(&skin.weights[point], strengths[point]))).collect()
        };
        let binding = &skin.binding;
        let painted = match action {
            Action::Add(bone, amount) => {
                each(&|old, strength| with_weight(binding, old, bone, |now| now + amount * strength))
            }
            Action::Set(bone, goal) => {
                each(&|old, strength| with_weight(binding, old, bone, |now| now + (goal - now) * strength))
            }
            Action::Move { from, to, share } => each(&|old, strength| {
                let mut weights = old.clone();
                accumulate(&mut weights, &[(from, -1.0), (to, 1.0)], weight_of(old, from) * share * strength);
                weights
            }),
            Action::ShutSeams => each(&|old, _| old.clone()),
            Action::Blur => blur::blurred(skin, &strengths, edit.reach.unwrap_or(USUAL_REACH * binding.size())),
            Action::Mirror(side) => {
                let (painted, unmatched) = Mirror::of(binding)?.copy(skin, side, &strengths);
                let left_alone =
                    format!("the mirror found no surface opposite {}, and left them", count(unmatched, "point"));
                self.warnings.extend((unmatched > 0).then_some(left_alone));
                painted
            }
        };
        let is_selected = |vertex: usize| strengths[skin.points[vertex] as usize] > 0.0;
        let unskinned = skin.figure.parts.iter().filter(|part| part.skin.is_none());
        let hung = unskinned.flat_map(|part| part.vertices.clone()).filter(|&vertex| is_selected(vertex)).count();
        if hung > 0 && selected.len() < strengths.len() {
            self.warnings
                .push(format!("the edit covers {} without a skin, which follow their node", count(hung, "vertex")));
        }
        self.selected += selected.len();
        for (point, weights) in painted {
            self.changed += usize::from(skin.paint(point, weights));
        }
        Ok(())
    }
}

fn weight_of(weights: &Influences, bone: u32) -> f32 {
    weights.iter().find(|pair| pair.0 == bone).map_or(0.0, |pair| pair.1)
}

/// The other bones share the rest as they did before. Where there are none, the bone's neighbour takes it.
fn with_weight(binding: &Binding, old: &Influences, bone: u32, change: impl Fn(f32) -> f32) -> Influences {
    let weight = change(weight_of(old, bone)).clamp(0.0, 1.0);
    let mut others: Influences = old.iter().copied().filter(|pair| pair.0 != bone).collect();
    if others.is_empty() {
        others.push((neighbour(binding, bone as usize) as u32, 1.0));
    }
    let mut weights = Influences::from_slice(&[(bone, weight)]);
    accumulate(&mut weights, &others, (1.0 - weight) / others.iter().map(|pair| pair.1).sum::<f32>());
    weights
}

/// The nearest bone above that carries surface, or else the first below.
fn neighbour(binding: &Binding, bone: usize) -> usize {
    let joints = &binding.joints;
    let above = std::iter::successors(joints[bone].parent, |&joint| joints[joint].parent);
    above.chain(joints[bone].limb.clone().skip(1)).find(|&joint| joints[joint].share > 0.0).unwrap_or(bone)
}
