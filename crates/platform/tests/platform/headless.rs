use std::sync::Arc;
use std::time::Duration;

use wigeon_core::input::{InputEvent, Key, PlatformRequest};
use wigeon_core::math::{UVec2, Vec2};
use wigeon_core::{Error, Result};
use wigeon_platform::{Application, Flow, Frame, Headless, Platform, Window, WindowDesc};

#[derive(Default)]
struct Recorder {
    frames: Vec<Frame>,
    third_frame: Option<Result<Flow>>,
    stops: u32,
}

impl Application for Recorder {
    fn start(&mut self, window: Option<Arc<dyn Window>>, size: UVec2) -> Result<()> {
        assert!(window.is_none());
        assert_eq!(size, UVec2::new(1280, 720));
        Ok(())
    }

    fn frame(&mut self, frame: &mut Frame) -> Result<Flow> {
        self.frames.push(frame.clone());
        frame.requests.push(PlatformRequest::Fullscreen(true));
        self.third_frame.take_if(|_| self.frames.len() == 3).unwrap_or(Ok(Flow::Continue))
    }

    fn stop(&mut self) {
        self.stops += 1;
    }
}

fn run(platform: Headless, recorder: &mut Recorder) -> Result<()> {
    Box::new(platform).run(&WindowDesc::default(), recorder)
}

#[test]
fn the_virtual_clock_gains_the_same_time_each_frame() {
    let (mut recorder, frame_time) = (Recorder::default(), Duration::from_secs(3600));
    run(Headless { frames: Some(5), frame_time, ..Default::default() }, &mut recorder).unwrap();
    assert_eq!(recorder.frames.iter().map(|frame| frame.elapsed).collect::<Vec<_>>(), [frame_time; 5]);
    assert!(!recorder.frames[0].fullscreen && recorder.frames[1].fullscreen);
    assert!(recorder.frames.iter().all(|frame| frame.requests.is_empty()));
}

#[test]
fn scripted_events_arrive_once_in_their_frames() {
    let mut recorder = Recorder::default();
    let flat = InputEvent::Resized { size: Vec2::new(800.0, 0.0), scale: 1.0 };
    let events = vec![(3, flat), (1, InputEvent::Down(Key::A)), (1, InputEvent::Up(Key::A))];
    run(Headless { frames: Some(4), events, ..Default::default() }, &mut recorder).unwrap();
    let frames = recorder.frames;
    assert_eq!(frames[0].events, [InputEvent::Resized { size: Vec2::new(1280.0, 720.0), scale: 1.0 }]);
    assert_eq!(frames[1].events, [InputEvent::Down(Key::A), InputEvent::Up(Key::A)]);
    assert!(frames[2].events.is_empty() && frames[2].visible() && !frames[3].visible());
}

#[test]
fn an_exit_or_an_error_ends_the_loop_and_stops_the_application() {
    for end in [Ok(Flow::Exit), Err(Error::new("the pond froze"))] {
        let mut recorder = Recorder { third_frame: Some(end.clone()), ..Default::default() };
        let real_time = Headless { real_time: true, ..Default::default() };
        assert_eq!(run(real_time, &mut recorder).is_ok(), end.is_ok());
        assert_eq!((recorder.frames.len(), recorder.stops), (3, 1));
    }
}
