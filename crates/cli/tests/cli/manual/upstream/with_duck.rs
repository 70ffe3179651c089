mod duck;

pub fn register(app: &mut wigeon::App) {
    app.world.register::<duck::Swimmer>();
    app.on_step(duck::swim);
}
