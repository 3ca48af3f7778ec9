//! Damage that suits each kind of file, so that most cases get past the first check.

use super::json;
use fastrand::Rng;
use serde_json::Value;

const WORDS: [u32; 8] = [0, 1, 0xFF, 0xFFFF, 0x1_0000, 0x7FFF_FFFF, 0x8000_0000, u32::MAX];
const FLOATS: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MAX, -1e30, 1e12, 1e-30, -1.0, 1000.0];
const SPELLINGS: [&str; 12] = ["0", "1", "-1", "3", "255", "65536", "4294967295", "1e30", "-1e-30", "1e999", "nan", ""];

pub fn mutate(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..1 << random.usize(..3) {
        let by_structure = match random.usize(..10) {
            0 => None,
            _ if bytes.starts_with(b"glTF") => glb(&bytes, random),
            _ => json_text(&bytes, random).or_else(|| lines(&bytes, random)),
        };
        match by_structure {
            Some(changed) => bytes = changed,
            None if random.usize(..8) == 0 => resize(&mut bytes, random),
            None => overwrite(&mut bytes, 1, random),
        }
    }
    bytes
}

fn json_text(bytes: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut value: Value = serde_json::from_slice(bytes).ok()?;
    json::mutate(&mut value, random);
    Some(value.to_string().into_bytes())
}

/// Changes one chunk and keeps the container sound.
fn glb(bytes: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let length = u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?) as usize;
    let (text, binary) = bytes.get(20..)?.split_at_checked(length)?;
    if binary.len() > 8 && random.usize(..3) == 0 {
        let mut bytes = bytes.to_vec();
        overwrite(&mut bytes[28 + length..], 4, random);
        return Some(bytes);
    }
    let mut text = json_text(text, random)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let [total, length] = [20 + text.len() + binary.len(), text.len()].map(|it| (it as u32).to_le_bytes());
    Some([&bytes[..8], &total, &length, b"JSON", &text, binary].concat())
}

/// For OBJ and text FBX: loses, repeats or swaps lines, or respells one number.
fn lines(bytes: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut lines: Vec<String> = str::from_utf8(bytes).ok()?.lines().map(str::to_owned).collect();
    let (line, other) = (random.choice(0..lines.len())?, random.usize(..lines.len()));
    match random.usize(..8) {
        0 => _ = lines.remove(line),
        1 => lines.insert(line, lines[other].clone()),
        2 => lines.swap(line, other),
        _ => {
            let numbers = |text: &str| {
                let words = text.split([' ', '\t', ',', '/', '*']).filter(|word| word.parse::<f64>().is_ok());
                Vec::from_iter(words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word.to_owned())))
            };
            let (start, old) = random.choice(numbers(&lines[line]))?;
            let borrowed = random.choice(numbers(&lines[other])).filter(|_| random.bool());
            let new = borrowed.map_or_else(|| SPELLINGS[random.usize(..SPELLINGS.len())].to_owned(), |it| it.1);
            lines[line].replace_range(start..start + old.len(), &new);
        }
    }
    Some(lines.join("\n").into_bytes())
}

fn overwrite(bytes: &mut [u8], alignment: usize, random: &mut Rng) {
    let Some(start) = random.choice(0..bytes.len()).map(|it| it - it % alignment) else { return };
    let word = match random.usize(..3) {
        0 => WORDS[random.usize(..WORDS.len())],
        1 => FLOATS[random.usize(..FLOATS.len())].to_bits(),
        _ => return bytes[start] ^= 1 << random.usize(..8),
    };
    let length = if random.usize(..4) == 0 { 4 << random.usize(..10) } else { 4 };
    bytes[start..].iter_mut().take(length).zip(word.to_le_bytes().iter().cycle()).for_each(|(to, from)| *to = *from);
}

fn resize(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..=bytes.len());
    let end = bytes.len().min(start + (1 << random.usize(..10)));
    match random.usize(..3) {
        0 => bytes.truncate(start),
        1 => _ = bytes.drain(start..end),
        _ => _ = bytes.splice(start..start, bytes[start..end].to_vec()),
    }
}
