//! `wigeon inspect --png` against the pictures that Tiled itself makes of the same maps.

use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbaImage;
use wigeon_core::math::Rng;

use crate::corpus::corpus;
use crate::sandbox::{Sandbox, say_skipped};

fn has_tiled() -> bool {
    let is_there = rasterizer().arg("--version").output().is_ok();
    if !is_there {
        say_skipped("the comparison with Tiled, because `tmxrasterizer` is not installed");
    }
    is_there
}

fn rasterizer() -> Command {
    let mut command = Command::new("tmxrasterizer");
    command.env("QT_QPA_PLATFORM", "offscreen");
    command
}

/// The share of the pixels that either has drawn in which the two pictures of `map` differ.
fn difference(sandbox: &Sandbox, map: &Path) -> f32 {
    let made = |command: &mut Command| {
        let output = command.arg(sandbox.path("out.png")).output().unwrap();
        assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        image::open(sandbox.path("out.png")).unwrap().into_rgba8()
    };
    let theirs = made(rasterizer().arg("--no-smoothing").arg(map));
    let ours = made(sandbox.command(&["inspect"]).arg(map).arg("--png"));
    assert_eq!(ours.dimensions(), theirs.dimensions(), "{}", map.display());

    let (mut drawn, mut differing) = (0, 0);
    for (ours, theirs) in ours.as_chunks::<4>().0.iter().zip(theirs.as_chunks::<4>().0) {
        if ours[3] > 0 || theirs[3] > 0 {
            let shown = |&[r, g, b, a]: &[u8; 4]| [r, g, b, 255].map(|it| u32::from(it) * u32::from(a) / 255);
            drawn += 1;
            differing += u32::from(
                ours != theirs && shown(ours).iter().zip(shown(theirs)).any(|(a, b)| a.abs_diff(b) > 24),
            );
        }
    }
    differing as f32 / drawn.max(1) as f32
}

/// Six tiles, no two alike and none like its own mirror, within the diamond or the box of `size`.
fn sheet([width, height]: [u32; 2], is_diamond: bool) -> RgbaImage {
    RgbaImage::from_fn(6 * width, height, |x, y| {
        let (id, x) = (x / width, x % width);
        let outside =
            (2 * x + 1).abs_diff(width) * height + (2 * y + 1).abs_diff(height) * width > width * height;
        let lit = [x < width / 2, y < height / 4].map(|is_lit| 200 * u8::from(is_lit));
        [lit[0], lit[1], 50 * id as u8, if is_diamond && outside { 0 } else { 255 }].into()
    })
}

#[test]
fn maps_of_every_layout_with_every_flip_look_as_they_do_in_tiled() {
    if !has_tiled() {
        return;
    }
    let layouts = [
        (r#""orthogonal""#, [16, 16], 8),
        (r#""orthogonal" renderorder="left-up""#, [24, 32], 8),
        (r#""isometric""#, [16, 32], 4),
        (r#""staggered" staggeraxis="y" staggerindex="odd""#, [16, 16], 8),
        (r#""staggered" staggeraxis="x" staggerindex="even""#, [16, 24], 4),
        (r#""hexagonal" hexsidelength="8" staggeraxis="y" staggerindex="even""#, [16, 16], 4),
        (r#""hexagonal" hexsidelength="6" staggeraxis="x" staggerindex="odd""#, [16, 16], 4),
    ];
    let (sandbox, mut rng) = (Sandbox::new(), Rng::new(1));
    for (layout, size @ [width, height], flips) in layouts {
        sheet(size, !layout.contains("orthogonal")).save(sandbox.path("sheet.png")).unwrap();
        let mut number = || rng.below(7) as u32 | (rng.below(flips) as u32).reverse_bits();
        let numbers: Vec<_> = (0..35).map(|_| number().to_string()).collect();
        let map = format!(
            r#"<map version="1.8" orientation={layout} width="7" height="5" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="sheet" tilewidth="{width}" tileheight="{height}"><image source="sheet.png"/></tileset>
            <layer name="Ground" width="7" height="5" offsetx="-3"><data encoding="csv">{}</data></layer></map>"#,
            numbers.join(",")
        );
        assert_eq!(difference(sandbox.write("a.tmx", map), &sandbox.path("a.tmx")), 0.0, "{layout}");
    }
}

#[test]
fn every_corpus_map_of_tileds_looks_as_it_does_there() {
    let Some(corpus) = corpus("tilemap").filter(|_| has_tiled()) else { return };
    let list = std::fs::read(corpus.join("expected.json")).unwrap();
    let files: serde_json::Map<_, _> = serde_json::from_slice(&list).unwrap();
    let mut maps: Vec<PathBuf> = files
        .keys()
        .filter(|path| path.ends_with(".tmx") || path.ends_with(".tmj"))
        .map(|path| corpus.join(path))
        .collect();
    // The rasteriser does not read templates, and draws their objects as empty boxes.
    maps.retain(|map| !std::fs::read_to_string(map).unwrap().contains("template="));
    assert!(!maps.is_empty());
    let sandbox = Sandbox::new();
    // Edges of turned or scaled objects, and of outlines, are smoothed in other ways.
    let wrong: Vec<_> =
        maps.iter().map(|map| (map, difference(&sandbox, map))).filter(|(_, share)| *share > 0.02).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
