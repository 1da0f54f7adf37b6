//! Draws a Stack-chan face, so that every puppet has an avatar of its own without its owner making one.

use sha2::{Digest, Sha256};

const SIZE: u32 = 128;
const SHADES: u8 = 16;
const SCREEN: [u8; 3] = [24, 26, 32];
const HOST_CASE: [u8; 3] = [120, 126, 138];
/// Robots are often named for their colour, and then get it.
const CASES: [([u8; 3], &[&str]); 10] = [
    ([239, 98, 98], &["red", "aka", "あか", "赤"]),
    ([245, 152, 66], &["orange", "オレンジ", "みかん"]),
    ([242, 201, 76], &["yellow", "kiiro", "きいろ", "黄色"]),
    ([112, 190, 84], &["green", "midori", "みどり", "緑"]),
    ([56, 178, 152], &["mint", "ミント"]),
    ([64, 188, 214], &["sora", "そら", "空"]),
    ([82, 140, 235], &["blue", "ao", "あお", "青"]),
    ([142, 118, 232], &["purple", "murasaki", "むらさき", "紫"]),
    ([208, 110, 212], &["sumire", "すみれ"]),
    ([244, 132, 172], &["pink", "sakura", "さくら", "桜"]),
];

/// A PNG that is always the same for one user. A host has no `name`. Clients crop it to a circle, so the face keeps clear of the corners.
pub(crate) fn draw(user: &str, name: Option<&str>) -> Vec<u8> {
    let dice = Sha256::digest(user);
    let case = name.map_or(HOST_CASE, |name| {
        let named = CASES.iter().find(|(_, words)| words.iter().any(|word| word.eq_ignore_ascii_case(name)));
        named.unwrap_or(&CASES[usize::from(dice[0]) % CASES.len()]).0
    });
    let eye_gap = 20.0 + f32::from(dice[1] % 4) * 2.0;
    let eye_size = 6.0 + f32::from(dice[2] % 3);
    let mouth_width = 9.0 + f32::from(dice[3] % 4) * 3.0;
    let smile = f32::from(dice[4] % 3) * 2.5;

    let shade = |pixel: u32| {
        let x = ((pixel % SIZE) as f32 - 63.5).abs();
        let y = (pixel / SIZE) as f32 - 63.5;
        let screen = (x - 36.0).max(0.0).hypot((y.abs() - 25.0).max(0.0)) - 12.0;
        let eye = (x - eye_gap).hypot(y + 9.0) - eye_size;
        let mouth_y = 16.0 + smile * (0.5 - (x.min(mouth_width) / mouth_width).powi(2));
        let mouth = (x - mouth_width).max(0.0).hypot(y - mouth_y) - 2.8;
        let coverage = |distance: f32| ((0.5 - distance).clamp(0.0, 1.0) * f32::from(SHADES)).round() as u8;
        coverage(screen) + coverage(eye.min(mouth))
    };
    // From the case to the screen, and on from the screen to white.
    let colour = |shade: u8| {
        let (from, to, part) = if shade <= SHADES { (case, SCREEN, shade) } else { (SCREEN, [255; 3], shade - SHADES) };
        let mix = |a: u8, b: u8| {
            (u32::from(a) * u32::from(SHADES - part) + u32::from(b) * u32::from(part)) / u32::from(SHADES)
        };
        [0, 1, 2].map(|channel| mix(from[channel], to[channel]) as u8)
    };

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIZE, SIZE);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_palette((0..=2 * SHADES).flat_map(colour).collect::<Vec<_>>());
    let pixels: Vec<_> = (0..SIZE * SIZE).map(shade).collect();
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("the pixels fit the header, and memory takes any write");
    file
}
