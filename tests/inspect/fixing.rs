//! Runs the commands of `docs/fixing-a-rig.md` on rigs with the faults that it describes.

use glam::Vec3;
use glbcore::character::Role;
use glbcore::character::Side::{Left, Right};
use testkit::Sandbox;
use testkit::figures::{Arms, Humanoid, Prop, Shape};
use testkit::rigs::{reweighed, rigged, slot};

/// The language and the text of each fenced block.
pub fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

fn write_broken_rigs(sandbox: &Sandbox) {
    let mut statue = Humanoid { prop: Some(Prop::Sword), ..Humanoid::default() }.statue();
    let sound = rigged(&statue);
    sandbox.save("raw.glb", &statue.document());

    let arm = slot(&sound, Role::UpperArm(Left));
    let collapsing = reweighed(&sound, |at, weights| {
        let grip = 2.0 * (1.0 - at.distance(Vec3::new(0.2, 1.3, 0.0)) / 0.28).max(0.0);
        weights.iter_mut().for_each(|pair| pair.1 *= (1.0 - grip).max(0.0));
        weights.push((arm, grip.min(1.0)));
    });
    sandbox.save("shoulder.glb", &collapsing);

    let [hand, forearm] = [Role::Hand(Right), Role::LowerArm(Right)].map(|role| slot(&sound, role));
    let bending = reweighed(&sound, |at, weights| {
        if at.x < -0.7 && at.z > 0.15 {
            *weights = vec![(hand, 1.15 - at.z), (forearm, at.z - 0.15)].into();
        }
    });
    sandbox.save("sword.glb", &bending);

    let dressed = |shape: Shape| {
        let mut design = Humanoid { arms: Arms::Down { gap: 0.1 }, ..Humanoid::default() }.design();
        design.sculpt.add(shape, 0.0, 0);
        rigged(&design.statue())
    };
    sandbox.save("shield.glb", &dressed(Shape::block(Vec3::new(0.3, 0.85, 0.05), Vec3::new(0.16, 0.28, 0.025), 0.01)));
    sandbox.save("hair.glb", &dressed(Shape::ellipsoid(Vec3::new(0.0, 1.42, -0.11), Vec3::new(0.24, 0.34, 0.05))));
    sandbox.save("robe.glb", &dressed(Shape::drum(Vec3::Y * 0.1, 0.33, Vec3::Y * 1.05, 0.15, 0.02)));

    statue.joints.insert(Role::LowerLeg(Left), Vec3::new(0.12, 0.25, 0.0));
    sandbox.save("knee.glb", &rigged(&statue));
}

/// A shell block has to succeed, unless a text block follows: then it fails the gate with the errors shown there.
/// A JSON block is a file, which the next shell block names.
#[test]
fn the_guide_leads_from_a_failed_gate_to_a_passing_one() {
    let sandbox = Sandbox::default();
    write_broken_rigs(&sandbox);
    let (blocks, mut failures) = (blocks(include_str!("../../docs/fixing-a-rig.md")), 0);
    for (index, &(language, text)) in blocks.iter().enumerate() {
        match (language, blocks.get(index + 1)) {
            ("json", Some((_, script))) => {
                sandbox.write(script.split_whitespace().find(|word| word.ends_with(".json")).unwrap(), text);
            }
            ("sh", Some(("text", shown))) => {
                let run = sandbox.shell(text);
                assert_eq!(run.status, 1, "{text}{}{}", run.text(), run.stderr);
                for (code, _) in
                    shown.lines().filter(|line| line.starts_with("error[")).filter_map(|it| it.split_once(':'))
                {
                    assert!(run.text().contains(code), "{text}{}", run.text());
                    failures += 1;
                }
            }
            ("sh", _) => {
                let run = sandbox.shell(&format!("set -e\n{text}"));
                assert_eq!(run.status, 0, "{text}{}{}", run.text(), run.stderr);
            }
            _ => {}
        }
    }
    assert!(failures >= 3);
}
