//! Materials that render wrongly: needless blending, and the fully metallic default.

use crate::repair::Repairs;
use glbcore::document::{Document, Transparency};
use rayon::prelude::*;
use serde_json::{Value, json};

/// Blended surfaces write no depth, so a character's far side shows through its near side.
pub fn drop_needless_blending(document: &mut Document, repairs: &mut Repairs) {
    let blended: Vec<usize> =
        (0..document.materials.len()).filter(|&it| document.materials[it]["alphaMode"] == "BLEND").collect();
    let found: Vec<_> = blended.into_par_iter().map(|it| (it, Transparency::of(document, it))).collect();
    let (mut opaque, mut masked) = (0, 0);
    for (index, transparency) in found {
        match transparency {
            Transparency::Opaque => opaque += usize::from(make_opaque(document, index)),
            Transparency::CutOut => {
                set_alpha_mode(document, index, "MASK");
                masked += 1;
            }
            Transparency::Translucent => {}
            Transparency::Unknown => repairs.warnings.push(format!(
                "material {index} stays BLEND, because its texture cannot be decoded or is animated; --opaque forces it"
            )),
        }
    }
    repairs.note("opaque", opaque, "material", "made {} opaque");
    repairs.note("mask", masked, "material", "changed {} with cut-outs from BLEND to MASK");
}

pub fn force_opaque(document: &mut Document, repairs: &mut Repairs) {
    let changed = (0..document.materials.len()).filter(|&index| make_opaque(document, index)).count();
    repairs.note("opaque", changed, "material", "made {} opaque");
}

/// True when it was not.
fn make_opaque(document: &mut Document, index: usize) -> bool {
    let changes = document.materials[index]["alphaMode"].as_str().is_some_and(|mode| mode != "OPAQUE");
    if changes {
        set_alpha_mode(document, index, "OPAQUE");
    }
    changes
}

fn set_alpha_mode(document: &mut Document, index: usize, mode: &str) {
    if let Value::Object(material) = &mut document.materials[index] {
        material.insert("alphaMode".into(), mode.into());
        material.shift_remove("alphaCutoff");
    }
}

pub fn force_double_sided(document: &mut Document, repairs: &mut Repairs) {
    let single = document.materials.iter_mut().filter(|material| material["doubleSided"] != true);
    let changed = single.map(|material| material["doubleSided"] = true.into()).count();
    repairs.note("doubleSided", changed, "material", "made {} double-sided");
}

/// glTF's default is bare metal, which is nearly black without an environment to reflect.
pub fn drop_default_metal(document: &mut Document, repairs: &mut Repairs) {
    let mut changed = 0;
    for material in &mut document.materials {
        let (model, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
        let other_model = ["KHR_materials_unlit", "KHR_materials_pbrSpecularGlossiness"].map(|it| &extensions[it]);
        let stated = [&model["metallicFactor"], &model["metallicRoughnessTexture"]];
        if stated.iter().chain(&other_model).all(|it| it.is_null()) && (model.is_object() || model.is_null()) {
            material["pbrMetallicRoughness"]["metallicFactor"] = 0.into();
            changed += 1;
        }
    }
    repairs.note("metalness", changed, "material", "made {} without a metalness non-metallic");
    let added = document.materials.len();
    let bare = document.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives).filter(|it| it.material.is_none());
    let given = bare.map(|primitive| primitive.material = Some(added)).count();
    if given > 0 {
        document.materials.push(json!({"name": "Default", "pbrMetallicRoughness": {"metallicFactor": 0}}));
    }
    repairs.note("material", given, "primitive", "gave {} a material");
}
