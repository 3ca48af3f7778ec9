//! Which extensions a document declares, and which of them we understand.

use super::Document;
use serde_json::Value;

/// Extensions that hold no index of an accessor or buffer view, or whose indices the writer keeps right.
const KNOWN_PREFIXES: [&str; 13] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_punctual",
    "KHR_animation_pointer",
    "KHR_node_visibility",
    "KHR_xmp",
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "VRM",
];

impl Document {
    pub fn extensions_used(&self) -> impl Iterator<Item = &str> {
        self.rest.get("extensionsUsed").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn unknown_extensions(&self) -> Vec<&str> {
        self.extensions_used().filter(|name| !KNOWN_PREFIXES.iter().any(|known| name.starts_with(known))).collect()
    }

    /// Takes an extension off the used and required lists.
    pub fn undeclare_extension(&mut self, name: &str) {
        for key in ["extensionsUsed", "extensionsRequired"] {
            if let Some(Value::Array(names)) = self.rest.get_mut(key) {
                names.retain(|declared| declared != name);
                if names.is_empty() {
                    self.rest.shift_remove(key);
                }
            }
        }
    }
}
