use std::f32::consts::TAU;

use wigeon_physics::JointKind;

use super::*;

#[test]
fn free_fall_is_half_g_t_squared() {
    let mut stage = Stage::new();
    let stone = stage.body(0.0, 0.0, ball(0.5));
    stage.run(120);
    assert_near(stage.at(stone).y, -G * 2.0 * 2.0 / 2.0, 0.05);
    assert_near(stage.velocity(stone).y, -G * 2.0, 1e-3);
}

/// The mean time between the moments at which `offset` rises through zero.
fn period(stage: &mut Stage, offset: impl Fn(&Stage) -> f32) -> f32 {
    let mut crossings = Vec::new();
    for step in 0..600 {
        let before = offset(stage);
        stage.run(1);
        if before < 0.0 && offset(stage) >= 0.0 {
            crossings.push((step as f32 + before / (before - offset(stage))) * STEP);
        }
    }
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32
}

#[test]
fn a_pendulums_period_is_two_pi_root_l_over_g() {
    for kind in [JointKind::Hinge, JointKind::Ball, JointKind::Rope { length: 2.0 }] {
        let mut stage = Stage::new();
        let start = v(0.1f32.sin(), -0.1f32.cos()) * 2.0;
        let (nail, bob) =
            (stage.world.spawn((Transform::IDENTITY,)), stage.body(start.x, start.y, ball(0.05)));
        let anchor = if matches!(kind, JointKind::Rope { .. }) { Vector::ZERO } else { -start };
        stage.add(bob, Joint { anchor, ..Joint::new(kind, nail) });
        stage.run(1);
        assert_near(period(&mut stage, |stage| stage.at(bob).x), TAU * (2.0 / G).sqrt(), 0.01);
    }
}

#[test]
fn a_springs_period_is_two_pi_root_m_over_k() {
    let mut stage = Stage::weightless();
    let (nail, bob) = (stage.world.spawn((Transform::IDENTITY,)), stage.body(3.0, 0.0, ball(0.1)));
    stage.edit::<RigidBody>(bob).mass = 2.0;
    stage.add(bob, Joint::new(JointKind::Spring { length: 2.0, stiffness: 18.0, damping: 0.0 }, nail));
    stage.run(1);
    assert_near(period(&mut stage, |stage| stage.at(bob).x - 2.0), TAU / 3.0, 0.02);
}

#[test]
fn a_bounce_reaches_the_square_of_its_share_of_the_height() {
    for bounce in [0.5, 0.8] {
        let mut stage = Stage::with_floor();
        let ball = stage.body(0.0, 4.5, ball(0.5));
        stage.edit::<Collider>(ball).bounce = bounce;
        while stage.velocity(ball).y <= 0.0 {
            stage.run(1);
            assert!(!stage.ask().is_sleeping(ball), "it never bounced");
        }
        while stage.velocity(ball).y > 0.0 {
            stage.run(1);
        }
        assert_near(stage.at(ball).y - 0.5, 4.0 * bounce * bounce, 0.12);
    }
}

#[test]
fn a_box_slides_once_the_slope_passes_the_arctangent_of_its_friction() {
    let critical = 0.5f32.atan().to_degrees();
    for angle in [critical - 1.5, critical + 1.5] {
        let mut stage = Stage::new();
        let (slope, start) = (stage.fixed(0.0, 0.0, block(40.0, 1.0)), degrees(angle) * Vec3::Y * 0.75);
        let crate_ = stage.body(start.x, start.y, block(1.0, 0.5));
        [slope, crate_]
            .into_iter()
            .for_each(|entity| stage.edit::<Transform>(entity).rotation = degrees(angle));
        stage.run(120);
        let (sin, cos) = angle.to_radians().sin_cos();
        assert_near(stage.velocity(crate_).length(), (2.0 * G * (sin - 0.5 * cos)).max(0.0), 0.03);
    }
}

#[test]
fn a_collision_keeps_momentum() {
    let mut stage = Stage::weightless();
    let (light, heavy) = (stage.body(0.0, 0.0, ball(0.5)), stage.body(2.0, 0.0, ball(0.5)));
    stage.edit::<RigidBody>(light).velocity = v(4.0, 0.0);
    stage.edit::<RigidBody>(heavy).mass = 3.0;
    stage.edit::<Collider>(heavy).bounce = 1.0;
    stage.run(60);
    assert_at(stage.velocity(light), v(-2.0, 0.0), 0.01);
    assert_at(stage.velocity(heavy), v(2.0, 0.0), 0.01);
}
