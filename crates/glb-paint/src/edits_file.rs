//! A list of edits as JSON, with the space that its points are in.

use crate::edit::Edit;
use crate::skin::Skin;
use glam::Mat4;
use glbcore::Result;
use glbcore::character::Placement;
use glbcore::user_file::UserFile;
use serde::Deserialize;
use serde_json::Value;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Space {
    /// On the finished rig, in its rest pose.
    #[default]
    Rig,
    /// On the mesh that went into glb-rig.
    Raw,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditsFile {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    space: Space,
    /// How glb-rig had placed the rig that the points were read from.
    placement: Option<Placement>,
    edits: Vec<Edit>,
}

impl EditsFile {
    pub fn read(file: &UserFile) -> Result<Self> {
        file.check_version(VERSION)?;
        let read: Self = file.parse()?;
        if read.placement.is_some_and(|it| !it.is_usable()) {
            return Err(file.error_at("/placement", "the placement has no usable scale", "Give a scale above zero"));
        }
        Ok(read)
    }

    /// The edits with their points on this rig, which may have another height or facing than the one they were made on.
    pub fn placed_on(&self, skin: &Skin) -> Vec<Edit> {
        let matrix = match (self.space, self.placement, skin.placement) {
            (Space::Raw, _, Some(now)) => now.matrix(),
            (Space::Rig, Some(then), Some(now)) if then != now => now.matrix() * then.matrix().inverse(),
            _ => Mat4::IDENTITY,
        };
        let place = |point| match self.space {
            Space::Raw => skin.bound_to_rest(matrix.transform_point3(point)),
            Space::Rig => matrix.transform_point3(point),
        };
        self.edits.iter().map(|edit| edit.moved(place, matrix.y_axis.length())).collect()
    }

    /// One edit to a line.
    pub fn text(placement: Option<Placement>, edits: &[Edit]) -> String {
        let placement = placement.map(|it| format!("  \"placement\": {},\n", one_line(&it))).unwrap_or_default();
        let lines: Vec<String> = edits.iter().map(|edit| format!("    {}", one_line(edit))).collect();
        let edits = lines.join(",\n");
        format!("{{\n  \"version\": {VERSION},\n  \"space\": \"rig\",\n{placement}  \"edits\": [\n{edits}\n  ]\n}}\n")
    }
}

/// Through text, so that an f32 keeps its short spelling. Keys without a value are left out.
fn one_line(object: &impl serde::Serialize) -> Value {
    let text = serde_json::to_string(object).unwrap_or_default();
    let mut keys: glbcore::document::Json = serde_json::from_str(&text).unwrap_or_default();
    keys.retain(|_, value| !value.is_null());
    keys.into()
}
