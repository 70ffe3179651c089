mod duck;
mod river;
mod round;

pub fn register(app: &mut wigeon::App) {
    app.world.register::<duck::Swimmer>();
    app.on_step(duck::swim);
    app.world.register::<river::River>().register::<river::Floating>();
    app.on_step(river::flow);
    app.world.register::<round::Round>();
    app.on_step(round::judge).on_step(round::show);
}
