//! Variable fonts.

use wigeon_assets::{AssetPath, Assets, Memory};
use wigeon_text::{Font, Instance, Layout, LayoutOptions, Picture};

use crate::made_font::{rectangle, truetype_with, words};
use crate::{noto, open};

/// Its `A` is half an em square at weight 400. At 900, `Wide`, it and its advance are 0.3 wider.
fn variable() -> Font {
    let axis = [b"wght".to_vec(), words(&[400, 0, 400, 0, 900, 0, 0, 256])].concat();
    let fvar = [words(&[1, 0, 16, 2, 1, 20, 1, 8]), axis, words(&[257, 0, 900, 0])].concat();
    let name = words(&[0, 1, 18, 3, 1, 0x409, 257, 8, 0, 87, 105, 100, 101]);
    let deltas = [vec![0, 0x47], words(&[0, 300, 300, 0, 0, 300, 0, 0]), vec![0x87, 0]].concat();
    let gvar =
        [words(&[1, 0, 1, 0, 0, 26, 2, 0, 0, 26, 0, 0, 15, 1, 10, 19, 0xa000_u16 as i16, 0x4000]), deltas]
            .concat();
    open(&truetype_with(
        &[vec![rectangle(0, 0, 500, 500)]],
        vec![(b"fvar", fvar), (b"gvar", gvar), (b"name", name)],
    ))
}

fn weight(value: f32) -> Instance {
    Instance::from([("wght".into(), value)])
}

/// The advance of its `A` and the width of its ink, in hundredths of an em.
fn widths(font: &Font) -> [usize; 2] {
    let layout = Layout::new(font, "A", &LayoutOptions::default());
    let ink =
        Picture::draw(font, &layout, 100.0, 0.0).coverage.iter().filter(|&&covered| covered > 127).count();
    [(layout.size().x * 100.0).round() as usize, ink / 50]
}

#[test]
fn an_axis_changes_outlines_and_advances() {
    let font = variable();
    assert_eq!(font.named_instances().collect::<Vec<_>>(), [("Wide".to_owned(), weight(900.0))]);
    assert_eq!(widths(&font), [100, 50]);
    assert_eq!(widths(&font.instance(&weight(650.0)).unwrap()), [115, 65]);
    let cooked = font.instance(&weight(900.0)).unwrap().encode(&[]);
    assert_eq!(widths(&cooked.decode().unwrap()), [130, 80]);
}

#[test]
fn a_cooked_instance_borrows_the_file_of_the_whole_font() {
    let (font, files, assets) = (variable(), Memory::new("fonts"), Assets::default());
    let path = |path| AssetPath::new(path).unwrap();
    let wide = font.instance(&weight(900.0)).unwrap();
    assert!(wide.encode_instance(&path("a.ttf")).bytes.len() < 64);
    files.insert(path("a.ttf"), font.encode(&[]));
    files.insert(path("a.ttf#Wide"), wide.encode_instance(&path("a.ttf")));
    files.insert(path("ring.ttf"), wide.encode_instance(&path("ring.ttf")));
    assets.vfs().mount(files, 0);
    assert_eq!(widths(&assets.get(&assets.load("a.ttf#Wide").unwrap()).unwrap()), [130, 80]);
    assert!(assets.load::<Font>("ring.ttf").unwrap_err().to_string().contains("not a whole font"));
}

#[test]
fn an_axis_that_is_not_there_or_a_value_past_it_is_refused() {
    let refusal = |font: Font, instance| font.instance(&instance).unwrap_err().to_string();
    assert!(refusal(variable(), weight(1000.0)).contains("400 to 900"));
    assert!(refusal(variable(), Instance::from([("wgth".into(), 500.0)])).contains("`wght`"));
    assert!(refusal(noto(), weight(700.0)).contains("not a variable font"));
}
