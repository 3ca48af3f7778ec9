//! Rough animals of many kinds, made of rods, lumps and sheets. All face +Z.

use glam::{Quat, Vec3, vec3};
use glbcore::character::Body;
use testkit::figures::{Arms, Design, Humanoid, Joints, Prop, Sculpt, Shape, Statue};

const CLAY: u32 = 0xC9A98B;

pub struct Clay(Design);

impl Clay {
    fn new() -> Self {
        Self(Design { sculpt: Sculpt::default(), joints: Joints::new(), cell: 0.02 })
    }

    fn person(arms: Arms, prop: Option<Prop>) -> Self {
        Self(Humanoid { arms, prop, ..Humanoid::default() }.design())
    }

    /// The shape and its mirror image.
    fn with(mut self, shape: Shape) -> Self {
        self.0.sculpt.add_pair(shape, 0.01, CLAY);
        self
    }

    fn lump(self, center: [f32; 3], radii: [f32; 3]) -> Self {
        self.with(Shape::ellipsoid(center.into(), radii.into()))
    }

    fn sheet(self, corners: [[f32; 3]; 3]) -> Self {
        self.with(Shape::sheet(corners.map(Vec3::from), 0.016))
    }

    /// Through stations of x, y, z and radius, on both sides.
    fn rod(self, stations: &[[f32; 4]]) -> Self {
        links(stations).fold(self, Self::with)
    }

    /// The same without a mirror image.
    fn lone_rod(mut self, stations: &[[f32; 4]]) -> Self {
        links(stations).for_each(|link| self.0.sculpt.add(link, 0.0, CLAY));
        self
    }

    /// A pair of legs from the floor up to `top`, with toes.
    fn legs(self, [x, y, z]: [f32; 3], radius: f32) -> Self {
        let sole = 0.9 * radius;
        self.rod(&[
            [x, y, z, 1.5 * radius],
            [x, y / 2.0, z - 0.03, radius],
            [x, sole, z, radius],
            [x, sole, z + radius, radius],
        ])
    }

    /// A pair of arched legs for each place along Z, fanned out from the middle one.
    fn bug_legs(self, y: f32, places: &[f32]) -> Self {
        let middle = places[0].midpoint(places[places.len() - 1]);
        places.iter().fold(self, |clay, &z| {
            let fan = 2.2 * (z - middle);
            clay.rod(&[[0.08, y, z, 0.028], [0.4, y + 0.14, z + fan / 2.0, 0.026], [0.62, 0.02, z + fan, 0.02]])
        })
    }

    pub fn statue(&self) -> Statue {
        self.0.statue()
    }
}

fn links(stations: &[[f32; 4]]) -> impl Iterator<Item = Shape> {
    let link = |[a, b]: [[f32; 4]; 2]| Shape::limb(Vec3::from_slice(&a), a[3], Vec3::from_slice(&b), b[3]);
    stations.windows(2).map(move |pair| link([pair[0], pair[1]]))
}

/// A name, the kind of body, the chains on its left and middle beside spine, neck and ears, and the figure.
pub type Specimen = (&'static str, Body, &'static str, Clay);

pub fn beasts() -> Vec<Specimen> {
    let trunk = |y: f32, radius: f32, leg: f32| {
        let clay = Clay::new().rod(&[[0.0, y, -0.3, 0.9 * radius], [0.0, y, 0.3, radius]]);
        clay.legs([0.65 * radius, y, 0.3], leg).legs([0.65 * radius, y, -0.3], leg)
    };
    let tail = |y: f32| [[0.0, y + 0.05, -0.42, 0.035], [0.0, y, -0.62, 0.028], [0.0, y - 0.25, -0.72, 0.025]];
    let giraffe = (trunk(0.9, 0.17, 0.035).rod(&tail(0.9)))
        .rod(&[[0.0, 0.98, 0.36, 0.1], [0.0, 1.75, 0.65, 0.05], [0.0, 1.8, 0.68, 0.07], [0.0, 1.74, 0.88, 0.04]])
        .rod(&[[0.03, 1.84, 0.66, 0.018], [0.06, 1.96, 0.64, 0.018]]);
    let stag = (trunk(0.65, 0.16, 0.032))
        .rod(&[[0.0, 0.7, 0.35, 0.1], [0.0, 0.98, 0.52, 0.07], [0.0, 1.02, 0.56, 0.085], [0.0, 0.96, 0.76, 0.04]])
        .rod(&[[0.04, 1.08, 0.54, 0.022], [0.25, 1.3, 0.45, 0.02], [0.3, 1.6, 0.5, 0.018]])
        .rod(&[[0.25, 1.3, 0.45, 0.02], [0.45, 1.42, 0.38, 0.018]]);
    let elephant = (trunk(0.72, 0.32, 0.09).lump([0.0, 0.9, 0.72], [0.2, 0.24, 0.22]))
        .rod(&[[0.0, 0.85, 0.88, 0.09], [0.0, 0.5, 1.02, 0.06], [0.0, 0.12, 1.0, 0.04]])
        .rod(&[[0.0, 0.85, -0.55, 0.03], [0.0, 0.7, -0.68, 0.022], [0.0, 0.35, -0.7, 0.022]])
        .sheet([[0.15, 1.08, 0.68], [0.55, 1.05, 0.58], [0.3, 0.62, 0.66]]);
    let looking_back = (trunk(0.55, 0.16, 0.04))
        .lone_rod(&[
            [0.0, 0.6, 0.35, 0.1],
            [0.08, 0.82, 0.48, 0.08],
            [0.12, 0.88, 0.5, 0.11],
            [0.34, 0.85, 0.52, 0.045],
        ])
        .lone_rod(&[[0.0, 0.6, -0.42, 0.04], [-0.15, 0.62, -0.65, 0.035], [-0.4, 0.7, -0.68, 0.028]]);
    let lizard = Clay::new()
        .rod(&[[0.0, 0.16, 0.75, 0.04], [0.0, 0.18, 0.58, 0.08], [0.0, 0.16, 0.45, 0.065], [0.0, 0.16, 0.1, 0.11]])
        .rod(&[[0.0, 0.16, 0.1, 0.11], [0.0, 0.15, -0.3, 0.08], [0.0, 0.06, -1.2, 0.02]])
        .rod(&[
            [0.05, 0.15, 0.3, 0.04],
            [0.26, 0.17, 0.25, 0.032],
            [0.32, 0.03, 0.34, 0.028],
            [0.35, 0.025, 0.42, 0.025],
        ])
        .rod(&[
            [0.05, 0.15, -0.25, 0.045],
            [0.27, 0.17, -0.17, 0.035],
            [0.34, 0.03, -0.28, 0.028],
            [0.4, 0.025, -0.22, 0.025],
        ]);
    let tortoise = (Clay::new().lump([0.0, 0.32, 0.0], [0.42, 0.22, 0.52]))
        .legs([0.28, 0.25, 0.27], 0.06)
        .legs([0.28, 0.25, -0.27], 0.06)
        .rod(&[[0.0, 0.3, 0.45, 0.07], [0.0, 0.4, 0.68, 0.06], [0.0, 0.42, 0.76, 0.09], [0.0, 0.41, 0.83, 0.06]]);
    let sitting_cat = (Clay::new().rod(&[[0.0, 0.2, -0.12, 0.2], [0.0, 0.52, 0.08, 0.14], [0.0, 0.7, 0.12, 0.09]]))
        .lump([0.0, 0.8, 0.16], [0.15, 0.13, 0.15])
        .rod(&[[0.08, 0.88, 0.14, 0.045], [0.11, 1.0, 0.14, 0.015]])
        .legs([0.075, 0.48, 0.19], 0.04)
        .lump([0.15, 0.16, -0.08], [0.09, 0.15, 0.17])
        .rod(&[[0.18, 0.04, -0.12, 0.04], [0.2, 0.04, 0.1, 0.04]])
        .lone_rod(&[[0.0, 0.07, -0.28, 0.04], [0.1, 0.04, -0.55, 0.035], [0.35, 0.04, -0.6, 0.03]]);
    let pegasus = (trunk(0.65, 0.17, 0.04).rod(&tail(0.65)))
        .rod(&[[0.0, 0.7, 0.35, 0.12], [0.0, 1.02, 0.56, 0.08], [0.0, 0.9, 0.78, 0.05]])
        .sheet([[0.08, 0.78, 0.25], [0.55, 1.35, 0.2], [0.1, 0.78, -0.05]])
        .sheet([[0.55, 1.35, 0.2], [0.85, 1.5, -0.35], [0.1, 0.78, -0.05]]);
    let pup = (Clay::new().rod(&[[0.0, 0.24, -0.1, 0.24], [0.0, 0.45, 0.02, 0.2]]))
        .lump([0.0, 0.9, 0.06], [0.4, 0.38, 0.37])
        .lump([0.0, 0.76, 0.4], [0.16, 0.12, 0.16])
        .legs([0.11, 0.4, 0.17], 0.06)
        .lump([0.2, 0.17, -0.1], [0.1, 0.16, 0.17])
        .rod(&[[0.24, 0.055, -0.12, 0.055], [0.29, 0.055, 0.06, 0.055]])
        .rod(&[[0.0, 0.14, -0.3, 0.05], [0.0, 0.24, -0.52, 0.05], [0.0, 0.45, -0.58, 0.03]]);
    let mouse = (Clay::new().lump([0.0, 0.36, -0.05], [0.26, 0.26, 0.42]))
        .rod(&[[0.0, 0.45, 0.35, 0.18], [0.0, 0.4, 0.62, 0.07]])
        .rod(&[[0.04, 0.38, 0.62, 0.016], [0.14, 0.28, 0.72, 0.016], [0.18, 0.12, 0.74, 0.016]])
        .legs([0.16, 0.3, 0.2], 0.03)
        .legs([0.18, 0.3, -0.25], 0.035)
        .rod(&[[0.0, 0.25, -0.42, 0.05], [0.0, 0.08, -0.7, 0.03], [0.0, 0.06, -1.1, 0.02]]);
    vec![
        ("big-headed pup", Body::Quadruped, "leg1 leg2 tail", pup),
        ("whiskered mouse", Body::Quadruped, "leg1 leg2 tail", mouse),
        ("giraffe", Body::Quadruped, "leg1 leg2 tail", giraffe),
        ("stag", Body::Quadruped, "leg1 leg2", stag),
        ("elephant", Body::Quadruped, "branch1 leg1 leg2 tail", elephant),
        ("looking back", Body::Quadruped, "leg1 leg2 tail", looking_back),
        ("lizard", Body::Quadruped, "leg1 leg2 tail", lizard),
        ("tortoise", Body::Quadruped, "leg1 leg2", tortoise),
        ("sitting cat", Body::Quadruped, "leg1 leg2 tail", sitting_cat),
        ("pegasus", Body::Dragon, "leg1 leg2 tail wing1", pegasus),
    ]
}

pub fn bugs() -> Vec<Specimen> {
    let ant = || {
        (Clay::new().lump([0.0, 0.28, 0.05], [0.1, 0.1, 0.24]).bug_legs(0.26, &[0.18, 0.05, -0.08]))
            .lump([0.0, 0.34, 0.38], [0.12, 0.11, 0.13])
            .lump([0.0, 0.3, -0.42], [0.17, 0.17, 0.27])
            .rod(&[[0.05, 0.42, 0.42, 0.018], [0.18, 0.6, 0.55, 0.018], [0.25, 0.5, 0.8, 0.018]])
    };
    let wasp = ant().sheet([[0.04, 0.36, 0.1], [0.7, 0.7, -0.1], [0.5, 0.62, -0.35]]);
    let beetle = (Clay::new().lump([0.0, 0.26, -0.1], [0.24, 0.17, 0.42]).lump([0.0, 0.24, 0.38], [0.12, 0.09, 0.13]))
        .bug_legs(0.18, &[0.17, 0.0, -0.17]);
    let scorpion = (Clay::new().lump([0.0, 0.2, 0.0], [0.16, 0.1, 0.4]).bug_legs(0.18, &[0.14, 0.03, -0.08, -0.19]))
        .rod(&[[0.0, 0.22, -0.35, 0.06], [0.0, 0.4, -0.6, 0.05], [0.0, 0.7, -0.55, 0.045], [0.0, 0.8, -0.3, 0.035]])
        .rod(&[
            [0.08, 0.22, 0.32, 0.035],
            [0.28, 0.32, 0.52, 0.035],
            [0.2, 0.34, 0.72, 0.06],
            [0.14, 0.34, 0.88, 0.025],
        ]);
    vec![
        ("ant", Body::Hexapod, "leg1 leg2 leg3 tail", ant()),
        ("wasp", Body::Hexapod, "leg1 leg2 leg3 tail wing1", wasp),
        ("beetle", Body::Hexapod, "leg1 leg2 leg3", beetle),
        ("scorpion", Body::Octopod, "arm1 leg1 leg2 leg3 leg4 tail", scorpion),
    ]
}

pub fn bipeds_and_fliers() -> Vec<Specimen> {
    let shanks = |clay: Clay, y: f32| {
        clay.rod(&[
            [0.09, y, 0.0, 0.03],
            [0.09, y / 2.0, -0.07, 0.02],
            [0.09, 0.02, 0.0, 0.02],
            [0.1, 0.02, 0.13, 0.02],
        ])
    };
    let hen = (shanks(Clay::new(), 0.35).lump([0.0, 0.5, 0.0], [0.21, 0.22, 0.32]))
        .rod(&[[0.0, 0.58, 0.2, 0.11], [0.0, 0.88, 0.3, 0.07], [0.0, 0.92, 0.32, 0.08], [0.0, 0.9, 0.46, 0.015]])
        .sheet([[0.0, 0.5, -0.25], [0.0, 0.88, -0.45], [0.0, 0.62, -0.6]]);
    let heron = (shanks(Clay::new(), 0.8).lump([0.0, 0.9, -0.03], [0.17, 0.17, 0.33]))
        .rod(&[[0.0, 0.95, 0.24, 0.06], [0.0, 1.15, 0.36, 0.04], [0.0, 1.4, 0.26, 0.035], [0.0, 1.55, 0.33, 0.06]])
        .rod(&[[0.0, 1.55, 0.33, 0.06], [0.0, 1.52, 0.58, 0.015]]);
    let theropod = || {
        Clay::new()
            .rod(&[[0.0, 0.7, -1.3, 0.025], [0.0, 0.8, -0.2, 0.16], [0.0, 0.8, 0.15, 0.21], [0.0, 1.05, 0.55, 0.1]])
            .rod(&[[0.0, 1.1, 0.62, 0.14], [0.0, 1.06, 0.9, 0.08]])
            .rod(&[
                [0.15, 0.75, -0.05, 0.12],
                [0.18, 0.45, 0.1, 0.07],
                [0.18, 0.22, -0.1, 0.045],
                [0.18, 0.04, 0.0, 0.045],
            ])
            .rod(&[[0.18, 0.04, 0.0, 0.045], [0.19, 0.035, 0.16, 0.035]])
    };
    let spread = |clay: Clay, y: f32| {
        clay.rod(&[[0.05, y, 0.25, 0.04], [0.6, y + 0.15, 0.35, 0.028], [1.2, y + 0.15, 0.05, 0.018]])
            .sheet([[0.05, y, 0.25], [0.6, y + 0.15, 0.35], [0.08, y, -0.08]])
            .sheet([[0.6, y + 0.15, 0.35], [1.2, y + 0.15, 0.05], [0.08, y, -0.08]])
    };
    let swift = (Clay::new().rod(&[[0.0, 0.2, -0.3, 0.04], [0.0, 0.2, 0.15, 0.13], [0.0, 0.22, 0.4, 0.07]]))
        .rod(&[[0.0, 0.23, 0.46, 0.085], [0.0, 0.22, 0.62, 0.015]])
        .sheet([[0.0, 0.2, -0.25], [0.2, 0.2, -0.65], [-0.2, 0.2, -0.65]]);
    let small_arms = [[0.14, 0.8, 0.33, 0.04], [0.24, 0.62, 0.38, 0.03], [0.22, 0.58, 0.54, 0.025]];
    vec![
        ("hen", Body::Avian, "leg1 tail", hen),
        ("heron", Body::Avian, "leg1", heron),
        ("theropod", Body::Avian, "arm1 leg1 tail", theropod().rod(&small_arms)),
        ("wyvern", Body::Dragon, "leg1 tail wing1", spread(theropod(), 0.95)),
        ("swift", Body::Avian, "tail wing1", spread(swift, 0.25)),
    ]
}

pub fn legless() -> Vec<Specimen> {
    let fish = (Clay::new().lump([0.0, 0.45, 0.1], [0.11, 0.26, 0.5]))
        .rod(&[[0.0, 0.45, -0.2, 0.08], [0.0, 0.45, -0.55, 0.035]])
        .sheet([[0.0, 0.45, -0.5], [0.0, 0.72, -0.85], [0.0, 0.18, -0.85]])
        .sheet([[0.0, 0.65, 0.25], [0.0, 0.9, -0.1], [0.0, 0.6, -0.2]])
        .sheet([[0.08, 0.38, 0.3], [0.35, 0.28, 0.1], [0.08, 0.38, 0.12]]);
    let whale = (Clay::new().rod(&[[0.0, 0.35, 0.6, 0.22], [0.0, 0.35, 0.15, 0.26], [0.0, 0.4, -0.85, 0.05]]))
        .sheet([[0.0, 0.4, -0.75], [0.42, 0.4, -1.12], [0.0, 0.4, -0.98]])
        .sheet([[0.18, 0.26, 0.42], [0.62, 0.08, 0.15], [0.2, 0.26, 0.18]]);
    let coil = |turn: u8| {
        let (angle, radius) = (f32::from(turn) * 0.35, 0.45 - 0.007 * f32::from(turn));
        [
            radius * angle.sin(),
            0.07 + 0.0055 * f32::from(turn),
            radius * angle.cos(),
            (0.02 + 0.006 * f32::from(turn)).min(0.07),
        ]
    };
    let neck = [
        [-0.1, 0.35, -0.14, 0.065],
        [0.0, 0.6, -0.15, 0.06],
        [0.0, 0.78, 0.0, 0.055],
        [0.0, 0.8, 0.1, 0.075],
        [0.0, 0.79, 0.2, 0.045],
    ];
    let cobra = Clay::new().lone_rod(&(0..28).map(coil).chain(neck).collect::<Vec<_>>());
    let slime = Clay::new()
        .with(Shape::ellipsoid(vec3(0.0, 0.25, 0.0), vec3(0.5, 0.5, 0.5)).above(0.0))
        .lump([0.15, 0.5, 0.38], [0.07; 3]);
    let ray = |arm: u8| Quat::from_rotation_y((72.0 * f32::from(arm)).to_radians()) * Vec3::Z * 0.7;
    let starfish =
        (0..3).map(ray).fold(Clay::new(), |clay, tip| clay.rod(&[[0.0, 0.12, 0.0, 0.12], [tip.x, 0.04, tip.z, 0.04]]));
    vec![
        ("fish", Body::Aquatic, "fin1 tail", fish),
        ("whale", Body::Aquatic, "fin1 tail", whale),
        ("cobra", Body::Serpentine, "tail", cobra),
        ("slime", Body::Blob, "", slime),
        ("starfish", Body::Generic, "branch1 branch2 branch3 branch4 branch5", starfish),
    ]
}

pub fn people() -> Vec<Specimen> {
    let person = || Clay::person(Arms::A, None);
    let tail = [[0.0, 0.95, -0.08, 0.045], [0.0, 0.75, -0.35, 0.035], [0.1, 0.8, -0.7, 0.025]];
    let winged = |clay: Clay| {
        clay.rod(&[[0.05, 1.35, -0.08, 0.035], [0.4, 1.75, -0.28, 0.03], [0.95, 1.65, -0.42, 0.02]])
            .sheet([[0.05, 1.35, -0.1], [0.4, 1.75, -0.28], [0.5, 0.9, -0.32]])
            .sheet([[0.4, 1.75, -0.28], [0.95, 1.65, -0.42], [0.5, 0.9, -0.32]])
    };
    let cape = person().sheet([[0.2, 1.45, -0.08], [0.55, 0.25, -0.4], [0.0, 0.25, -0.45]]).sheet([
        [0.2, 1.45, -0.08],
        [0.0, 1.45, -0.1],
        [0.0, 0.25, -0.45],
    ]);
    let pack = person().with(Shape::block(vec3(0.0, 1.2, -0.25), vec3(0.2, 0.3, 0.16), 0.04));
    let scabbard =
        Clay::person(Arms::A, Some(Prop::Sword)).lone_rod(&[[0.17, 1.05, 0.12, 0.025], [0.22, 0.55, -0.55, 0.022]]);
    let gown = person().with(Shape::drum(Vec3::ZERO, 0.35, Vec3::Y * 1.05, 0.14, 0.02));
    vec![
        ("tailed", Body::Humanoid, "tail", person().lone_rod(&tail)),
        ("angel", Body::Humanoid, "wing1", winged(person())),
        ("demon", Body::Humanoid, "tail wing1", winged(Clay::person(Arms::Down { gap: 0.05 }, None)).lone_rod(&tail)),
        ("cape", Body::Humanoid, "", cape),
        ("backpack", Body::Humanoid, "", pack),
        ("scabbard", Body::Humanoid, "", scabbard),
        ("gown", Body::Humanoid, "", gown),
    ]
}
