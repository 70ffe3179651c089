//! What to say of the functions that belong to the language, and so are in no `Api`.

pub(super) const LIBRARIES: [(&str, &str); 3] = [
    (
        "entity",
        "Each component is a property too, as in `entity.Transform`. It is nil if the entity has none.",
    ),
    ("field", "Declares fields that a default alone cannot describe."),
    ("timer", "Calls a script's methods later, and tweens fields. Starting one gives its id."),
];

/// Of entities: a name, its type, and what it is.
pub(super) const PROPERTIES: [(&str, &str, &str); 5] = [
    ("name", "string", "Its name, or else its id in its scene. Nil if it has neither."),
    ("id", "string?", "Its id in its scene. It cannot be changed."),
    ("parent", "Entity?", "Setting it leaves the entity where it is in the world."),
    ("enabled", "boolean", "Off, it and all under it are not drawn or simulated, and their scripts wait."),
    ("exists", "boolean", "False once it has been despawned, when any other use but `despawn` is an error."),
];

/// A signature with its types, and what the function does.
pub(super) const FUNCTIONS: [(&str, &str); 18] = [
    (
        "entity.add(self: Entity, component: string, fields: any?)",
        "Gives it a component, or changes its own.",
    ),
    (
        "entity.call(self: Entity, method: string, ...any)",
        "Calls a method that its script lists in `remote_calls`, on the machines that the list names.",
    ),
    ("entity.despawn(self: Entity)", "Calls `destroy`, and removes it and all under it at once."),
    ("entity.get(self: Entity, path: string): any", "A copy of a part of a component: `Sprite.color.a`."),
    ("entity.script(self: Entity, file: string?): any", "The `self` of its first script, or of that file's."),
    (
        "entity.send(self: Entity, method: string, ...any): boolean",
        "Calls a method in each of its scripts. Gives whether any has it.",
    ),
    ("entity.set(self: Entity, path: string, value: any)", "Changes a part of a component."),
    ("field.asset(default: string?): string", "A field that holds an asset's path."),
    ("field.entity(): Entity?", "A field that holds an entity."),
    (
        "field.replicated(default: T, options: any?): T",
        "A field that the server sends to the players, if the entity is `Networked`. The options are those of `Replicate`.",
    ),
    ("timer.after(self: any, seconds: number, method: string, ...any): number", "Calls a method once."),
    ("timer.cancel(self: any, id: number?)", "Ends one of the script's timers, tweens or sequences."),
    ("timer.cancel_all(self: any)", "Ends all of them."),
    ("timer.every(self: any, seconds: number, method: string, ...any): number", "Calls a method repeatedly."),
    ("timer.loop(self: any, steps: { TimerStep }): number", "Like `sequence`, again and again."),
    ("timer.sequence(self: any, steps: { TimerStep }): number", "Takes steps in turn."),
    ("timer.tween(self: any, step: TimerStep): number", "Moves a field to a value."),
    ("world.broadcast(method: string, ...any): boolean", "Like `entity:send`, to every script."),
];

/// The fields of a `TimerStep`, like [`PROPERTIES`].
pub(super) const TIMER_STEP: [(&str, &str, &str); 8] = [
    ("seconds", "number?", "How long it takes. Default: 0."),
    ("field", "string?", "What to tween: a part of a component, such as `Sprite.color.a`, or `self.zoom`."),
    ("entity", "Entity?", "Whose component. Default: the script's own entity."),
    ("from", "any?", "Default: the field's value as the step begins."),
    ("to", "any?", "The value at the end."),
    ("ease", "Ease?", "Default: `linear`."),
    ("call", "string?", "The method to call at the end."),
    ("with", "{ any }?", "Its arguments."),
];
