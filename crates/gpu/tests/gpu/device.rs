use wigeon_gpu::{Backend, Gpu, GpuDesc, Offscreen};

use crate::{clear, open};

#[test]
fn an_odd_sized_target_reads_back_as_srgb_on_vulkan_and_opengl() {
    for backend in [Backend::Vulkan, Backend::Gl] {
        let gpu = open(backend);
        let offscreen = Offscreen::new(&gpu, [37, 5]).unwrap();
        clear(&gpu, offscreen.target(), wgpu::Color { r: 1.0, g: 0.216, b: 0.0, a: 1.0 });
        let picture = offscreen.read().unwrap();
        assert_eq!(picture.rgba, [255, 128, 0, 255].repeat(37 * 5), "{backend}");
        assert_eq!(gpu.errors(), [""; 0]);
    }
}

#[test]
fn a_back_end_that_the_machine_lacks_falls_back_to_one_that_draws() {
    // No machine has both.
    let opened = [Backend::Metal, Backend::Dx12].map(|backend| {
        (backend, Gpu::headless(GpuDesc { backend: Some(backend), ..Default::default() }).unwrap().backend())
    });
    assert!(opened.iter().any(|(wanted, got)| wanted != got));
    assert!(opened.iter().all(|(_, got)| *got != Backend::Null));
}

#[test]
fn back_ends_parse_by_name_and_a_wrong_name_lists_the_right_ones() {
    for backend in Backend::ALL {
        assert_eq!(backend.to_string().parse::<Backend>().unwrap(), backend);
    }
    assert!("glide".parse::<Backend>().unwrap_err().to_string().contains("vulkan, gl, dx12, metal or null"));
}

#[test]
fn null_accepts_drawing_and_refuses_to_invent_a_picture() {
    let gpu = open(Backend::Null);
    let offscreen = Offscreen::new(&gpu, [8, 8]).unwrap();
    clear(&gpu, offscreen.target(), wgpu::Color::RED);
    assert_eq!(gpu.errors(), [""; 0]);
    assert!(offscreen.read().unwrap_err().to_string().contains("draws nothing"));
}

#[test]
fn a_target_past_the_limits_is_refused_with_the_limit() {
    let gpu = open(Backend::Vulkan);
    let limit = gpu.max_texture_size();
    assert!(Offscreen::new(&gpu, [limit, 1]).is_ok());
    for size in [[0, 0], [800, 0], [limit + 1, 1], [u32::MAX; 2]] {
        assert!(Offscreen::new(&gpu, size).unwrap_err().to_string().contains(&format!("1 to {limit}")));
    }
}

#[test]
fn a_device_error_is_kept_once_and_a_caught_one_is_returned_instead() {
    let gpu = open(Backend::Null);
    let make_useless_buffer = |device: &wgpu::Device| {
        let usage = wgpu::BufferUsages::empty();
        let desc =
            wgpu::BufferDescriptor { label: Some("useless"), size: 4, usage, mapped_at_creation: false };
        device.create_buffer(&desc)
    };
    assert!(gpu.catch(make_useless_buffer).unwrap_err().to_string().contains("useless"));
    assert_eq!(gpu.errors(), [""; 0]);

    for _ in 0..3 {
        make_useless_buffer(gpu.device());
    }
    assert_eq!(gpu.errors().len(), 1);
    assert!(gpu.check().is_ok());
}

#[test]
fn a_lost_device_is_an_error_that_says_what_to_do() {
    let gpu = open(Backend::Vulkan);
    let offscreen = Offscreen::new(&gpu, [8, 8]).unwrap();
    gpu.device().destroy();
    gpu.wait();
    clear(&gpu, offscreen.target(), wgpu::Color::RED);
    assert!(gpu.check().unwrap_err().to_string().contains("start again"));
    assert!(offscreen.read().is_err());
}
