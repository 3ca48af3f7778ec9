//! Rigged ball-and-stick figures, so that these tests depend on no other tool.

use glam::{Mat4, Vec3, vec3};
use glbcore::character::{Body, Bone, BoneNote, Chain, Placement, Role, Side, Skeleton};
use glbcore::document::{Document, MeshData, rigid_on};
use testkit::figures::{self, Arms, Humanoid};
use testkit::shapes::sphere;

pub struct Puppet {
    pub skeleton: Skeleton,
    /// Of the balls along each bone.
    radii: Vec<f32>,
}

impl Puppet {
    fn new(body: Body, hips: Vec3, towards: Vec3, radius: f32) -> Self {
        let root = Bone::new(Role::Root, None, Vec3::ZERO, Vec3::Y * 0.1, Vec3::X);
        let bones = vec![root, Bone::new(Role::Hips, Some(0), hips, towards, Vec3::X)];
        Self { skeleton: Skeleton { body, bones }, radii: vec![0.0, radius] }
    }

    /// A bone between each two points.
    fn line(&mut self, parent: Role, roles: impl IntoIterator<Item = Role>, points: &[Vec3], radius: f32) {
        let mut parent = self.skeleton.find(parent);
        for (role, pair) in roles.into_iter().zip(points.windows(2)) {
            parent = Some(self.skeleton.add(Bone::new(role, parent, pair[0], pair[1], Vec3::X)));
            self.radii.push(radius);
        }
    }

    /// A chain on the left gets its twin on the right.
    fn chain(&mut self, parent: Role, chain: Chain, points: &[Vec3], radius: f32) {
        let roles = (0..u8::MAX).map(|link| Role::Link(chain, link));
        self.line(parent, roles.clone(), points, radius);
        if Role::Link(chain, 0).side().is_some() {
            let mirrored: Vec<Vec3> = points.iter().map(|point| point.with_x(-point.x)).collect();
            self.line(parent, roles.map(Role::mirrored), &mirrored, radius);
        }
    }

    pub fn bone(&mut self, role: Role) -> &mut Bone {
        let index = self.skeleton.find(role).unwrap();
        &mut self.skeleton.bones[index]
    }

    /// Adds flesh along a line to the bone that plays `role`.
    pub fn attach(&mut self, role: Role, from: Vec3, to: Vec3, radius: f32) {
        let parent = self.skeleton.find(role);
        self.skeleton.add(Bone {
            role: None,
            name: format!("on {role}"),
            ..Bone::new(role, parent, from, to, Vec3::X)
        });
        self.radii.push(radius);
    }

    pub fn transformed(mut self, matrix: Mat4) -> Self {
        self.skeleton.transform(matrix);
        self.radii.iter_mut().for_each(|radius| *radius *= matrix.x_axis.length());
        self
    }

    pub fn mesh(&self) -> MeshData {
        let (mut positions, mut triangles, mut influences) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (bone, &radius)) in self.skeleton.bones.iter().zip(&self.radii).enumerate().skip(1) {
            for share in [0.0, 0.33, 0.67, 1.0] {
                let center = bone.head.lerp(bone.tail, share);
                let ball = sphere(center, radius.min(center.y), 8);
                triangles.extend(ball.triangles.iter().map(|corners| corners.map(|it| it + positions.len() as u32)));
                positions.extend_from_slice(ball.positions());
                influences.resize(positions.len(), rigid_on(index as u32));
            }
        }
        let mut data = MeshData::new(&positions, triangles);
        data.set_influences(&influences, 4);
        data
    }

    pub fn document(&self) -> Document {
        self.document_with(&self.mesh())
    }

    pub fn document_with(&self, mesh: &MeshData) -> Document {
        let mut document = figures::document("figure", mesh);
        document.nodes[0].skin = Some(
            self.skeleton.write(&mut document, &BoneNote { placement: Some(Placement::NONE), ..BoneNote::default() }),
        );
        document
    }
}

pub fn humanoid(arms: Arms, head_share: f32) -> Puppet {
    let joints = Humanoid { arms, head_share, ..Humanoid::default() }.design().joints;
    let places = |roles: &[Role]| roles.iter().map(|role| joints[role]).collect::<Vec<_>>();
    let mut puppet = Puppet::new(Body::Humanoid, joints[&Role::Hips], joints[&Role::Spine], 0.12);
    puppet.line(Role::Hips, Role::TRUNK[1..].to_vec(), &places(&Role::TRUNK[1..5]), 0.11);
    puppet.line(Role::UpperChest, [Role::Neck], &places(&Role::TRUNK[4..]), 0.05);
    puppet.line(Role::Neck, [Role::Head], &[joints[&Role::Head], vec3(0.0, 1.7, 0.0)], 0.1);
    for side in Side::BOTH {
        let (mut arm, mut leg) = (places(&Role::arm(side)), places(&Role::leg(side)));
        arm.push(arm[3] + (arm[3] - arm[2]) * 0.4);
        leg.push(leg[3] + Vec3::Z * 0.07);
        puppet.line(Role::UpperChest, Role::arm(side), &arm, 0.035);
        puppet.line(Role::Hips, Role::leg(side), &leg, 0.07);
    }
    puppet
}

pub fn man() -> Puppet {
    humanoid(Arms::T, Humanoid::default().head_share)
}

/// A level body with a head and a tail.
fn animal(body: Body, height: f32) -> Puppet {
    let at = |z: f32| vec3(0.0, height, z);
    let mut puppet = Puppet::new(body, at(-0.3), at(-0.1), 0.1);
    puppet.chain(Role::Hips, Chain::Spine, &[-0.1, 0.1, 0.3].map(at), 0.1);
    puppet.chain(Role::Link(Chain::Spine, 1), Chain::Neck, &[0.3, 0.4, 0.5].map(at), 0.1);
    puppet.line(Role::Link(Chain::Neck, 1), [Role::Head], &[0.5, 0.65].map(at), 0.1);
    puppet.chain(Role::Hips, Chain::Tail, &[-0.35, -0.5, -0.65, -0.8, -0.95].map(at), 0.1);
    puppet
}

pub fn quadruped() -> Puppet {
    let mut puppet = animal(Body::Quadruped, 0.65);
    let fore = [(0.6, 0.28), (0.36, 0.23), (0.12, 0.26), (0.035, 0.28), (0.025, 0.34)];
    let hind = [(0.62, -0.35), (0.39, -0.27), (0.2, -0.42), (0.035, -0.39), (0.025, -0.33)];
    for (pair, parent, leg) in [(0, Role::Link(Chain::Spine, 1), fore), (1, Role::Hips, hind)] {
        puppet.chain(parent, Chain::Leg(Side::Left, pair), &leg.map(|(y, z)| vec3(0.11, y, z)), 0.04);
    }
    puppet
}

pub fn dragon() -> Puppet {
    let mut puppet = quadruped();
    puppet.skeleton.body = Body::Dragon;
    let wing = [0.1, 0.5, 0.9, 1.3].map(|x| vec3(x, 0.75, 0.2));
    puppet.chain(Role::Link(Chain::Spine, 1), Chain::Wing(Side::Left, 0), &wing, 0.03);
    puppet
}

pub fn crawler(pairs: u8) -> Puppet {
    let mut puppet = animal(if pairs == 3 { Body::Hexapod } else { Body::Octopod }, 0.25);
    for pair in 0..pairs {
        let z = 0.2 - 0.4 * f32::from(pair) / f32::from(pairs - 1);
        let leg = [(0.1, 0.25), (0.3, 0.42), (0.5, 0.28), (0.6, 0.02)].map(|(x, y)| vec3(x, y, z * (1.0 + 3.0 * x)));
        puppet.chain(Role::Hips, Chain::Leg(Side::Left, pair), &leg, 0.02);
    }
    puppet
}

pub fn legless(body: Body) -> Puppet {
    animal(body, 0.1)
}

pub fn blob() -> Puppet {
    let mut puppet = Puppet::new(Body::Blob, Vec3::Y * 0.3, Vec3::Y * 0.4, 0.3);
    puppet.chain(Role::Hips, Chain::Spine, &[0.4, 0.5, 0.6].map(|y| Vec3::Y * y), 0.25);
    puppet
}

pub fn every_body() -> Vec<Puppet> {
    let [snake, fish] = [Body::Serpentine, Body::Aquatic].map(legless);
    vec![man(), humanoid(Arms::A, 0.45), quadruped(), dragon(), crawler(3), crawler(4), snake, fish, blob()]
}
