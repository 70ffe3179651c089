//! Rotations as people write them: degrees about X, Y and Z.

use glam::{DQuat, DVec3, EulerRot, Quat, Vec3};

/// Rolls about Z, then pitches about X, then yaws about Y, so that turning never tilts the horizon.
pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let Vec3 { x, y, z } = degrees.map(f32::to_radians);
    match (x, y, z) {
        (0.0, 0.0, 0.0) => Quat::IDENTITY,
        (0.0, 0.0, _) => Quat::from_rotation_z(z),
        _ => Quat::from_euler(EulerRot::YXZ, y, x, z),
    }
}

/// The smallest angles that give `rotation`, to a ten-thousandth of a degree, so that 45 stays 45.
pub fn rotation_to_degrees(rotation: Quat) -> Vec3 {
    let DQuat { x, y, z, w } = rotation.as_dquat().normalize();
    // Each pair's direction is half the sum, or half the difference, of yaw and roll.
    let (sum, difference) = (glam::dvec2(w - x, y + z), glam::dvec2(w + x, y - z));
    let pitch = 2.0 * libm::atan2(difference.length(), sum.length()).to_degrees() - 90.0;
    let half = |pair: glam::DVec2| (pair.length() > 1e-6).then(|| libm::atan2(pair.y, pair.x).to_degrees());
    // Looking straight up or down leaves one of the two open; it is chosen so that there is no roll.
    let half_sum = half(sum).or(half(difference)).unwrap_or(0.0);
    let half_difference = half(difference).unwrap_or(half_sum);

    let tidy = |angles: DVec3| {
        angles.map(|angle| {
            let rounded = (angle * 1e4).round();
            (1_800_000.0 - (1_800_000.0 - rounded).rem_euclid(3_600_000.0)) / 1e4
        })
    };
    let upright = tidy(DVec3::new(pitch, half_sum + half_difference, half_sum - half_difference));
    let over_the_top = tidy(DVec3::new(180.0 - upright.x, upright.y + 180.0, upright.z + 180.0));
    let size = |angles: DVec3| angles.abs().element_sum();
    if size(over_the_top) < size(upright) { over_the_top } else { upright }.as_vec3()
}
