//! The editor's window. It draws a frame only for input, or when something has asked for one.

use std::sync::Arc;
use std::time::Instant;

use egui::{CursorGrab, Event, Key, OutputCommand, ViewportCommand, ViewportEvent, ViewportId, ViewportInfo};
use egui_winit::{ActionRequested, winit};
use wigeon::{Error, Result};
use wigeon_gpu::{Gpu, GpuDesc, Surface, SurfaceDesc};
use wigeon_platform::Clipboard;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{CursorGrabMode, Window, WindowId};

use crate::labels::Labels;
use crate::preferences::Preferences;
use crate::{Editor, EditorDesc, Graphics, install_theme};

/// Opens the editor in a window, and returns when that is closed.
pub fn run(desc: EditorDesc) -> Result {
    if !wigeon_platform::has_display() {
        return Err(no_window("there is no display"));
    }
    let event_loop = EventLoop::<Instant>::with_user_event().build().map_err(no_window)?;
    let (ctx, proxy) = (egui::Context::default(), event_loop.create_proxy());
    install_theme(&ctx);
    ctx.set_request_repaint_callback(move |request| {
        // It fails only once the loop has ended.
        _ = Instant::now().checked_add(request.delay).map(|due| proxy.send_event(due));
    });
    let mut runner = Runner { desc: Some(desc), ctx, open: None, due: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut runner);
    runner.outcome.and(ended.map_err(|cause| Error::new(format!("lost the window system: {cause}"))))
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot open the editor's window: {cause}")).with_fix("run it from a desktop")
}

struct Runner {
    desc: Option<EditorDesc>,
    ctx: egui::Context,
    open: Option<Open>,
    /// When the next frame is wanted.
    due: Option<Instant>,
    outcome: Result,
}

struct Open {
    editor: Editor,
    graphics: Graphics,
    surface: Surface,
    input: egui_winit::State,
    info: ViewportInfo,
    clipboard: Clipboard,
    labels: Option<Labels>,
    window: Arc<Window>,
}

impl Open {
    fn new(event_loop: &ActiveEventLoop, ctx: &egui::Context, desc: EditorDesc) -> Result<Self> {
        let last_size = || Preferences::open(desc.data_folder.as_deref()).kept.window_size;
        let attributes = Window::default_attributes()
            .with_title("Wigeon")
            .with_inner_size(LogicalSize::<u32>::from(desc.size.map_or_else(last_size, Into::into)))
            .with_min_inner_size(LogicalSize::new(640, 400));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let (gpu, mut surface) = Gpu::for_window(
            GpuDesc { backend: desc.backend, ..GpuDesc::default() },
            window.clone(),
            SurfaceDesc { size: window.inner_size().into(), vsync: true },
        )?;
        surface.stop_encoding_srgb();
        let (scale, longest) = (window.scale_factor() as f32, gpu.max_texture_size() as usize);
        let mut input =
            egui_winit::State::new(ctx.clone(), ViewportId::ROOT, &window, Some(scale), None, Some(longest));
        input.set_clipboard_shortcuts(false);
        let graphics = Graphics::new(gpu, surface.format());
        let editor = Editor::new(desc, graphics.clone());
        let console = editor.console.clone();
        wigeon::tools::listen_to_log(move |level, message| console.print(level.into(), message));
        let (info, clipboard) = Default::default();
        Ok(Self { editor, graphics, surface, input, info, clipboard, labels: Labels::if_asked(ctx), window })
    }

    fn frame(&mut self, ctx: &egui::Context) -> Result {
        self.graphics.gpu.check()?;
        egui_winit::update_viewport_info(&mut self.info, ctx, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        input.viewports.insert(ViewportId::ROOT, self.info.take());
        input.events.iter_mut().for_each(|event| hear_clipboard_key(event, &mut self.clipboard));
        let mut output = ctx.run_ui(input, |ui| self.editor.ui(ui));

        if let Some((labels, tree)) = self.labels.as_ref().zip(output.platform_output.accesskit_update.take())
        {
            labels.write(ctx.cumulative_frame_nr(), &tree)?;
        }
        output.platform_output.commands.retain_mut(|command| {
            let OutputCommand::CopyText(text) = command else { return true };
            self.clipboard.copy(std::mem::take(text));
            false
        });
        self.input.handle_platform_output(&self.window, output.platform_output);
        let (commands, mut actions) =
            (output.viewport_output.into_values().flat_map(|it| it.commands), Vec::new());
        // X11 can only confine the pointer, and macOS can only lock it.
        let commands = commands.map(|command| match command {
            ViewportCommand::CursorGrab(CursorGrab::Locked)
                if self.window.set_cursor_grab(CursorGrabMode::Locked).is_err() =>
            {
                ViewportCommand::CursorGrab(CursorGrab::Confined)
            }
            other => other,
        });
        egui_winit::process_viewport_commands(ctx, &mut self.info, commands, &self.window, &mut actions);
        if actions.iter().any(|action| matches!(action, ActionRequested::Paste)) {
            self.input.egui_input_mut().events.push(Event::Paste(self.clipboard.paste()));
            self.window.request_redraw();
        }

        self.graphics.update_textures(&mut output.textures_delta);
        self.surface.resize(self.window.inner_size().into());
        if let Some(frame) = self.surface.acquire()? {
            self.graphics.paint(ctx, output.shapes, frame.target());
            self.window.pre_present_notify();
            frame.present();
        }
        Ok(())
    }
}

fn hear_clipboard_key(event: &mut Event, clipboard: &mut Clipboard) {
    let Event::Key { key, pressed: true, modifiers, .. } = *event else { return };
    match (key, modifiers.command_only()) {
        (Key::C, true) | (Key::Copy, _) => *event = Event::Copy,
        (Key::X, true) | (Key::Cut, _) => *event = Event::Cut,
        (Key::V, true) | (Key::Paste, _) => *event = Event::Paste(clipboard.paste().replace("\r\n", "\n")),
        _ => {}
    }
}

impl Runner {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: Result) {
        (self.outcome, self.open) = (outcome, None);
        event_loop.exit();
    }
}

impl ApplicationHandler<Instant> for Runner {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.desc.take().map(|desc| Open::new(event_loop, &self.ctx, desc)) {
            Some(Ok(open)) => self.open.insert(open).window.request_redraw(),
            Some(Err(error)) => self.end(event_loop, Err(error)),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, due: Instant) {
        self.due = Some(self.due.map_or(due, |other| other.min(due)));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                // The frame asks again for whatever it still wants.
                self.due = None;
                let outcome = open.frame(&self.ctx);
                if outcome.is_err() || open.editor.has_closed() {
                    self.end(event_loop, outcome);
                }
            }
            WindowEvent::Destroyed => self.end(event_loop, Ok(())),
            event => {
                open.info
                    .events
                    .extend((event == WindowEvent::CloseRequested).then_some(ViewportEvent::Close));
                if open.input.on_window_event(&open.window, &event).repaint {
                    open.window.request_redraw();
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(open)) = (event, &mut self.open)
            && open.window.has_focus()
            && open.input.on_mouse_motion(delta)
        {
            open.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.open.iter().for_each(|open| open.window.request_redraw());
        }
        event_loop.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
