mod duck;
mod river;

pub fn register(app: &mut wigeon::App) {
    app.world.register::<duck::Swimmer>();
    app.on_step(duck::swim);
    app.world.register::<river::River>().register::<river::Floating>();
    app.on_step(river::flow);
}
