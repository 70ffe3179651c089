//! Bus effects, in kira's terms.

use std::time::Duration;

use kira::effect::compressor::{CompressorBuilder, CompressorHandle};
use kira::effect::delay::{DelayBuilder, DelayHandle};
use kira::effect::distortion::{DistortionBuilder, DistortionHandle, DistortionKind};
use kira::effect::filter::{FilterBuilder, FilterHandle, FilterMode};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::track::TrackBuilder;
use kira::{Decibels, Mix, Tween};
use wigeon_assets::kinds::AudioEffect;

use crate::components::within;

pub(super) struct Effect {
    settings: AudioEffect,
    handle: EffectHandle,
}

enum EffectHandle {
    Filter(FilterHandle),
    Reverb(ReverbHandle),
    Echo(DelayHandle),
    Compressor(CompressorHandle),
    Distortion(DistortionHandle),
}

impl Effect {
    pub(super) fn add(track: &mut TrackBuilder, settings: AudioEffect) -> Self {
        let settings = limited(settings);
        let filter = |mode, cutoff| FilterBuilder::new().mode(mode).cutoff(f64::from(cutoff));
        let handle = match settings {
            AudioEffect::LowPass { cutoff } => {
                EffectHandle::Filter(track.add_effect(filter(FilterMode::LowPass, cutoff)))
            }
            AudioEffect::HighPass { cutoff } => {
                EffectHandle::Filter(track.add_effect(filter(FilterMode::HighPass, cutoff)))
            }
            AudioEffect::Reverb { size, damping, mix } => {
                let reverb = ReverbBuilder::new().feedback(f64::from(size)).damping(f64::from(damping));
                EffectHandle::Reverb(track.add_effect(reverb.mix(Mix(mix))))
            }
            AudioEffect::Echo { delay, feedback, mix } => {
                let echo = DelayBuilder::new().delay_time(Duration::from_secs_f32(delay));
                EffectHandle::Echo(track.add_effect(echo.feedback(decibels(feedback)).mix(Mix(mix))))
            }
            AudioEffect::Compressor { threshold, ratio } => {
                let compressor =
                    CompressorBuilder::new().threshold(f64::from(threshold)).ratio(f64::from(ratio));
                EffectHandle::Compressor(track.add_effect(compressor))
            }
            AudioEffect::Distortion { drive } => {
                let distortion =
                    DistortionBuilder::new().kind(DistortionKind::SoftClip).drive(Decibels(drive));
                EffectHandle::Distortion(track.add_effect(distortion))
            }
        };
        Self { settings, handle }
    }

    /// Whether [`change`](Self::change) can get there, without a new track.
    pub(super) fn can_become(&self, settings: AudioEffect) -> bool {
        match (self.settings, limited(settings)) {
            (AudioEffect::Echo { delay: old, .. }, AudioEffect::Echo { delay: new, .. }) => old == new,
            (old, new) => std::mem::discriminant(&old) == std::mem::discriminant(&new),
        }
    }

    pub(super) fn change(&mut self, settings: AudioEffect, glide: Tween) {
        let settings = limited(settings);
        if std::mem::replace(&mut self.settings, settings) == settings {
            return;
        }
        match (&mut self.handle, settings) {
            (
                EffectHandle::Filter(filter),
                AudioEffect::LowPass { cutoff } | AudioEffect::HighPass { cutoff },
            ) => {
                filter.set_cutoff(f64::from(cutoff), glide);
            }
            (EffectHandle::Reverb(reverb), AudioEffect::Reverb { size, damping, mix }) => {
                reverb.set_feedback(f64::from(size), glide);
                reverb.set_damping(f64::from(damping), glide);
                reverb.set_mix(Mix(mix), glide);
            }
            (EffectHandle::Echo(echo), AudioEffect::Echo { feedback, mix, .. }) => {
                echo.set_feedback(decibels(feedback), glide);
                echo.set_mix(Mix(mix), glide);
            }
            (EffectHandle::Compressor(compressor), AudioEffect::Compressor { threshold, ratio }) => {
                compressor.set_threshold(f64::from(threshold), glide);
                compressor.set_ratio(f64::from(ratio), glide);
            }
            (EffectHandle::Distortion(distortion), AudioEffect::Distortion { drive }) => {
                distortion.set_drive(Decibels(drive), glide);
            }
            _ => unreachable!("`can_become` allows only an effect of the same kind"),
        }
    }
}

pub(super) fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

/// Files are held to the fields' limits, but Rust code is not, and feedback above 1 is deafening.
fn limited(mut effect: AudioEffect) -> AudioEffect {
    use wigeon_core::reflect::{Reflect, ViewMut};
    if let ViewMut::Enum(choice) = effect.view_mut() {
        for (index, field) in AudioEffect::type_info().variants()[choice.variant()].fields.iter().enumerate()
        {
            if let Some(number) = choice.field_mut(index).and_then(|number| number.downcast_mut::<f32>()) {
                *number = within(*number, field.limits.min as f32, field.limits.max as f32);
            }
        }
    }
    effect
}
