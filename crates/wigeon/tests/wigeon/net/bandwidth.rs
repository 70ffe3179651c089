use wigeon::math::{cos, sin};
use wigeon::net::transport::Conditions;
use wigeon::prelude::*;

use super::party::{Game, Party, lag};

fn crowd(count: usize, register: fn(&mut App), conditions: Conditions) -> (Party, Vec<Entity>) {
    let game = Game { register, ..Game::new(&[("main.scene.json", "")]) };
    let mut party = Party::new(game, conditions, 1);
    let world = &mut party.host.game.world;
    let bodies: Vec<_> = (0..count).map(|_| world.spawn((Networked::default(),))).collect();
    bodies.iter().enumerate().for_each(|(number, &body)| world.set_name(body, number.to_string()));
    party.run(120);
    (party, bodies)
}

/// The bytes that the host sends in a second, in which `change` is made before each step.
fn second(party: &mut Party, mut change: impl FnMut(&mut World)) -> u64 {
    let before = party.host.endpoint.traffic().sent;
    for _ in 0..60 {
        change(&mut party.host.game.world);
        party.run(1);
    }
    party.host.endpoint.traffic().sent - before
}

fn circle(world: &mut World) {
    for (entity, mut transform) in world.query::<(Entity, &mut Transform)>() {
        transform.rotation *= Quat::from_rotation_y(0.02);
        let (pace, slope) = (1.0 + (entity.index() % 5) as f32, entity.index() as f32);
        let stride = transform.rotation * vec3(0.0, sin(slope), cos(slope)) * pace / 60.0;
        transform.position += stride;
    }
}

#[test]
fn a_moving_body_takes_under_seven_bytes_and_a_still_one_none() {
    let conditions = Conditions { loss: 0.02, ..lag(0.1) };
    let ((mut party, _), (mut empty, _)) = (crowd(250, |_| {}, conditions), crowd(0, |_| {}, conditions));
    assert!(second(&mut party, |_| {}).abs_diff(second(&mut empty, |_| {})) < 60);
    second(&mut party, circle);
    let each = second(&mut party, circle) as f32 / 250.0 / 30.0;
    assert!((3.0..7.0).contains(&each), "{each}");

    party.assert_converges();
    for name in ["0", "99", "249"] {
        let [truth, shown] = [&party.host, &party.clients[0]].map(|it| it.get::<Transform>(name).rotation);
        assert!(truth.angle_between(shown).to_degrees() < 1.0);
    }
    let fields = &party.host.endpoint.traffic().fields;
    assert!(fields["Transform.position"].bits > fields["Transform.rotation"].bits);
}

#[test]
fn under_a_budget_the_important_come_more_often_and_none_starves() {
    let (mut party, bodies) = crowd(300, |app| app.settings.net.bandwidth = 12, lag(0.1));
    party.host.game.world.get_mut::<Networked>(bodies[299]).unwrap().priority = 20.0;
    party.run(120);
    let drift = |world: &mut World| world.query::<&mut Transform>().for_each(|mut it| it.position += 0.05);
    second(&mut party, drift);
    let mut lags = [0.0; 2];
    for _ in 0..3 {
        let sent = second(&mut party, drift);
        assert!((10_000..13_000).contains(&sent), "{sent}");
        let behind = |name: &str| party.host.position(name).x - party.clients[0].position(name).x;
        lags[0] += behind("299") / 3.0;
        lags[1] += (0..299).map(|number| behind(&number.to_string())).sum::<f32>() / 299.0 / 3.0;
        assert!((0..299).all(|number| behind(&number.to_string()) < 1.5));
    }
    assert!(lags[0] < lags[1], "{lags:?}");
    party.assert_converges();
}
