use wigeon_assets::kinds::{
    ColorSpace, Sampler, Texture, TextureAlpha, TextureDesc, TextureFormat, TextureWrap,
};
use wigeon_core::math::{Quat, Rng, UVec2, Vec2};
use wigeon_gpu::Backend;
use wigeon_render::{Camera, Renderer, Sprite};
use wigeon_scene::Transform;

use crate::studio::*;

/// One side for a texture that shares a page, and one for a texture that takes a slot.
const SIDES: [u32; 2] = [64, 640];

fn sized(texture: wigeon_assets::Handle<Texture>, width: f32, height: f32) -> Sprite {
    Sprite { size: Vec2::new(width, height), ..Sprite::new(texture) }
}

#[test]
fn a_texture_at_its_own_size_is_exact() {
    for [width, height] in [[250, 6], [744, 4]] {
        on_both([width, height], |studio| {
            let source =
                texture(width, height, |x, y| [x as u8, (x * 7 + y * 31) as u8, (y * 50) as u8, 255]);
            let handle = studio.assets.add(source.clone());
            studio.spawn(0.0, 0.0, sized(handle, width as f32, height as f32));
            let expected = source.bytes().as_chunks().0;
            assert!(pixels(&studio.shoot()).zip(expected).all(|(a, &b)| is_near(a, b, 1)));
        });
    }
}

#[test]
fn neighbours_in_a_page_never_bleed_into_each_other() {
    on_both([96, 96], |studio| {
        let textures: Vec<_> =
            (0..99).map(|index| studio.add(21, 13, |_, _| if index == 50 { GREEN } else { RED })).collect();
        let sprite = studio.spawn(0.3, 0.3, Sprite::new(textures[50].clone()));
        for side in [90.0, 21.0, 14.5, 7.3, 3.1, 1.0] {
            studio.edit(sprite, |sprite: &mut Sprite| sprite.size = Vec2::splat(side));
            let picture = studio.shoot();
            assert!(
                count(&picture, GREEN) > 0 && pixels(&picture).all(|pixel| pixel == GREEN || pixel == BLACK)
            );
        }
    });
}

#[test]
fn tiles_from_a_sheet_show_no_neighbour_and_no_seam_at_any_pan_and_zoom() {
    on_both([48, 48], |studio| {
        for side in SIDES {
            let in_tile = |texel| (17..34).contains(&texel);
            let sheet = studio.add(side, 64, |x, y| if in_tile(x) && in_tile(y) { GREEN } else { RED });
            let tile = Sprite { region: Some(rect(17.0, 17.0, 17.0, 17.0)), ..sized(sheet, 17.0, 17.0) };
            studio.canvas.clear();
            for index in 0..400 {
                let cell = Vec2::new((index % 20) as f32, (index / 20) as f32);
                studio.canvas.world().sprite((cell - 10.0) * 17.0, &tile);
            }
            for step in 0..12 {
                studio.place(studio.camera, [step as f32 * 0.37, step as f32 * 0.125, 0.0]);
                studio.edit(studio.camera, |camera: &mut Camera| camera.height = 20.0 + step as f32 * 23.3);
                assert_eq!(count(&studio.shoot(), GREEN), 48 * 48, "step {step}");
            }
        }
    });
}

#[test]
fn a_fine_pattern_drawn_small_is_an_even_grey_that_does_not_shimmer() {
    on_both([16, 16], |studio| {
        for side in [128, 101, 640] {
            let checks = studio.add(side, side, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK });
            let sprite = studio.spawn(0.0, 0.0, sized(checks, 23.0, 23.0));
            for step in 0..5 {
                studio.place(sprite, [step as f32 * 0.23, step as f32 * 0.11, 0.0]);
                pixels(&studio.shoot()).for_each(|pixel| assert_near(linear(pixel[0]), 0.5, 0.02));
            }
        }
    });
}

/// A draw of sprites alone chooses mip levels in each vertex, and a mixed draw in each pixel.
#[test]
fn a_sprite_looks_the_same_alone_and_in_a_draw_with_shapes() {
    on_both([64, 64], |studio| {
        let mut rng = Rng::new(3);
        let noise: Vec<_> = (0..45 * 37).map(|_| [RED, GREEN, BLUE, [0; 4]][rng.below(4)]).collect();
        let texture = studio.add(45, 37, |x, y| noise[(y * 45 + x) as usize]);
        let sprite = studio.spawn(0.3, 0.2, sized(texture, 45.0, 37.0));
        for (scale, angle) in [([1.2, 1.2], 0.0), ([0.6, 0.6], 0.4), ([-0.9, 0.3], 2.0), ([0.14, 0.2], 4.0)] {
            studio.edit(sprite, |transform: &mut Transform| {
                (transform.scale, transform.rotation) =
                    (Vec2::from(scale).extend(1.0), Quat::from_rotation_z(angle))
            });
            studio.canvas.clear();
            let alone = studio.shoot();
            studio.canvas.world().circle(Vec2::splat(500.0), 1.0, color(WHITE));
            assert!(pixels(&alone).any(|pixel| pixel != BLACK));
            assert!(
                pixels(&studio.shoot()).zip(pixels(&alone)).all(|(a, b)| is_near(a, b, 4)),
                "at {scale:?}"
            );
        }
    });
}

#[test]
fn colour_hidden_under_transparent_texels_leaves_no_fringe() {
    on_both([80, 80], |studio| {
        studio.edit(studio.camera, |camera: &mut Camera| camera.clear_color = color(RED));
        for (side, hidden) in SIDES.into_iter().flat_map(|side| [(side, [0; 4]), (side, [255, 255, 255, 0])])
        {
            let is_inside = |x, y| (UVec2::new(x, y).as_vec2() / side as f32 - 0.5).length() < 0.4;
            let disc = studio.add(side, side, |x, y| if is_inside(x, y) { RED } else { hidden });
            for scale in [1.3, 0.125] {
                let across = side as f32 * scale;
                let sprite = studio.spawn(across * 0.4, 0.3, sized(disc.clone(), across, across));
                assert!(pixels(&studio.shoot()).all(|pixel| is_near(pixel, RED, 2)), "{side} px at {scale}");
                studio.world.despawn(sprite);
            }
        }
    });
}

#[test]
fn the_filter_decides_between_blocks_and_gradients() {
    on_both([32, 32], |studio| {
        for side in SIDES {
            let middle = Some(rect(side as f32 / 2.0 - 1.0, 1.0, 2.0, 2.0));
            for (sampler, red_pixels) in [(NEAREST, 16 * 16), (Sampler::default(), 8 * 8)] {
                let texture = studio.assets.add(quarters(side, 4).with_sampler(sampler));
                studio.spawn(0.0, 0.0, Sprite { region: middle, ..sized(texture, 32.0, 32.0) });
                assert_eq!(count(&studio.shoot(), RED), red_pixels);
            }
        }
    });
}

#[test]
fn a_region_past_the_edge_wraps_as_the_texture_asks() {
    on_both([4, 4], |studio| {
        let sampler = Sampler { wrap_u: TextureWrap::Repeat, wrap_v: TextureWrap::Mirror, ..NEAREST };
        let texture = studio.assets.add(quarters(2, 2).with_sampler(sampler));
        studio.spawn(0.0, 0.0, Sprite { region: Some(rect(0.0, 0.0, 4.0, 4.0)), ..sized(texture, 4.0, 4.0) });
        let (outer, inner) = ([RED, GREEN, RED, GREEN], [BLUE, YELLOW, BLUE, YELLOW]);
        assert_eq!(pixels(&studio.shoot()).collect::<Vec<_>>(), [outer, inner, inner, outer].concat());
    });
}

#[test]
fn a_data_texture_is_not_decoded_as_srgb() {
    on_both([2, 2], |studio| {
        for (color_space, sampled) in [(ColorSpace::Srgb, 0.216), (ColorSpace::Linear, 0.502)] {
            let desc = TextureDesc { color_space, ..TextureDesc::new(UVec2::ONE) };
            let grey = studio.assets.add(Texture::new(desc, vec![128, 128, 128, 255]).unwrap());
            studio.spawn(0.0, 0.0, sized(grey, 2.0, 2.0));
            assert_near(linear(studio.shoot().pixel(0, 0)[0]), sampled, 0.005);
        }
    });
}

/// BC1 with every mip level: red over green at the top level, and blue below it.
fn compressed(size: UVec2) -> Texture {
    let mut desc = TextureDesc { format: TextureFormat::Bc1, ..TextureDesc::new(size) };
    desc.mip_count = desc.full_mip_count();
    let block = |rgb565: u16| u64::from(rgb565).to_le_bytes();
    let top_blocks = desc.level_bytes(0) / 8;
    let rgb565 = |index| if index >= top_blocks { 0x001f } else { [0xf800, 0x07e0][2 * index / top_blocks] };
    Texture::new(
        desc,
        (0..desc.total_bytes() / 8).flat_map(|index| block(rgb565(index))).collect::<Vec<u8>>(),
    )
    .unwrap()
}

#[test]
fn compressed_textures_of_any_size_draw_with_their_mips_with_or_without_hardware_for_them() {
    let test = |studio: &mut Studio| {
        // A row at a time, so that every seam between strips is drawn.
        studio.renderer.set_upload_budget(0);
        for size in [UVec2::new(20, 24), UVec2::new(22, 23)] {
            let texture = studio.assets.add(compressed(size));
            let sprite = studio.spawn(0.0, 0.0, sized(texture, 32.0, 32.0));
            while studio.draw().texture_upload_bytes > 0 {}
            let picture = studio.read();
            assert!(count(&picture, RED) >= 32 * 15 && count(&picture, GREEN) >= 32 * 14);
            assert_eq!([picture.pixel(0, 0), picture.pixel(31, 31)], [RED, GREEN]);
            for side in [6.0, 2.0] {
                studio.edit(sprite, |sprite: &mut Sprite| sprite.size = Vec2::splat(side));
                assert_eq!(studio.shoot().pixel(16, 16), BLUE);
            }
        }
    };
    on_both([32, 32], test);
    test(&mut Studio::new(&open(Backend::Vulkan, false), [32, 32]));
}

#[test]
fn nothing_shows_through_an_opaque_bc7_texture() {
    // Mode 6 shares each end's last bit among its channels, so black comes with an alpha of 254.
    let black = (1 << 6 | 0x3fff_u128 << 49).to_le_bytes();
    let (format, alpha) = (TextureFormat::Bc7, TextureAlpha::Opaque);
    let desc = TextureDesc { format, alpha, ..TextureDesc::new(UVec2::splat(4)) };
    let test = |studio: &mut Studio| {
        let texture = studio.assets.add(Texture::new(desc, black.to_vec()).unwrap());
        studio.spawn(0.0, 0.0, Sprite { layer: -1, ..Sprite::plain(Vec2::splat(8.0), color(WHITE)) });
        studio.spawn(0.0, 0.0, sized(texture, 4.0, 8.0));
        let picture = studio.shoot();
        assert_eq!((count(&picture, BLACK), count(&picture, WHITE)), (32, 32));
    };
    on_both([8, 8], test);
    test(&mut Studio::new(&open(Backend::Vulkan, false), [8, 8]));
}

#[test]
fn a_missing_texture_draws_a_placeholder_and_is_reported_once() {
    on_both([32, 32], |studio| {
        let sprite = Sprite { color: color(BLACK), ..sized(studio.assets.request("lost.png"), 32.0, 32.0) };
        studio.spawn(0.0, 0.0, sprite);
        studio.draw();
        studio.assets.wait_for_all();
        for _ in 0..3 {
            assert_eq!(count(&studio.shoot(), [255, 0, 255, 255]), 32 * 32 / 2);
        }
        assert_eq!(studio.assets.error_count(), 1);

        studio.save("lost.png", texture(1, 1, |_, _| RED).encode());
        assert_eq!(count(&studio.shoot(), BLACK), 32 * 32, "found, and tinted");
    });
}

#[test]
fn uploads_keep_to_the_budget_and_what_is_on_screen_goes_first() {
    on_both([8, 8], |studio| {
        let budget = 100_000;
        studio.renderer.set_upload_budget(budget);
        let _for_later: Vec<_> = (0..40).map(|_| studio.add(48, 48, |_, _| RED)).collect();
        // It needs no preparing, so its turn does not depend on another thread.
        let large = texture(600, 200, |_, _| GREEN).with_sampler(NEAREST);
        let opaque = TextureDesc { alpha: TextureAlpha::Opaque, ..*large.desc() };
        let large = studio.assets.add(Texture::new(opaque, large.bytes().clone()).unwrap());
        studio.spawn(0.0, 0.0, sized(large, 8.0, 8.0));

        let mut shown = Vec::new();
        while shown.is_empty() || studio.renderer.textures_waiting() > 0 {
            assert!(studio.draw().texture_upload_bytes < 2 * budget);
            shown.push(count(&studio.read(), GREEN));
        }
        let hidden_frames = shown.iter().take_while(|&&pixels| pixels == 0).count();
        assert!(hidden_frames >= 4 && shown.len() > hidden_frames + 10, "{shown:?}");
        assert!(shown[hidden_frames..].iter().all(|&pixels| pixels == 64), "never half there");
    });
}

#[test]
fn a_large_texture_is_prepared_off_the_frame_and_arrives_whole() {
    on_both([8, 8], |studio| {
        for side in [300, 600] {
            let stripes = studio.add(side, side, |x, _| if x % 2 == 0 { BLACK } else { WHITE });
            let sprite = studio.spawn(0.0, 0.0, sized(stripes, 8.0, 8.0));
            while studio.renderer.textures_waiting() > 0 {
                assert!(studio.draw().texture_upload_bytes <= Renderer::DEFAULT_UPLOAD_BUDGET);
            }
            assert!(pixels(&studio.read()).all(|pixel| is_near(pixel, [188, 188, 188, 255], 3)));
            studio.world.despawn(sprite);
        }
    });
}

#[test]
fn unused_textures_leave_gpu_memory_and_the_rest_stay_intact() {
    on_both([8, 8], |studio| {
        let kept = studio.add(8, 8, |_, _| GREEN);
        studio.spawn(0.0, 0.0, sized(kept, 8.0, 8.0));
        let before = studio.draw().texture_bytes;
        let mut textures: Vec<_> =
            (0..16).map(|_| studio.assets.add(quarters(512, 512).with_sampler(NEAREST))).collect();
        textures.push(studio.add(600, 600, |_, _| RED));
        assert_eq!(count(&studio.shoot(), GREEN), 64);
        assert!(studio.draw().texture_bytes > before + (16 << 20));
        drop(textures);
        assert_eq!(studio.draw().texture_bytes, before);
        assert_eq!(count(&studio.read(), GREEN), 64);
    });
}

#[test]
fn pages_keep_their_textures_when_the_array_grows() {
    on_both([32, 1], |studio| {
        for index in 0..20 {
            let rgba = |index: u32| [50 + 10 * index as u8, 0, 0, 255];
            let texture = studio.assets.add(texture(512, 512, |_, _| rgba(index)).with_sampler(NEAREST));
            studio.spawn(index as f32 - 15.5, 0.0, Sprite::new(texture));
            let picture = studio.shoot();
            assert!((0..=index).all(|x| is_near(picture.pixel(x, 0), rgba(x), 1)), "with {index} textures");
        }
    });
}
