//! Draw commands, and a stable radix sort that looks only at the bits in which their keys differ.

const DIGIT_BITS: u32 = 11;
/// Below this many commands, counting costs more than it saves.
const RADIX_FROM: usize = 256;

/// One object to draw. It relies on nothing that was drawn before it, so it can go anywhere in a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Command {
    pub(super) key: u64,
    pub(super) object: u32,
    /// Neighbours with the same state become one instanced draw.
    pub(super) state: u32,
}

/// Sorts commands that come in the order of their objects.
pub(super) fn sort(commands: &mut Vec<Command>, scratch: &mut Vec<Command>) {
    if commands.len() < RADIX_FROM {
        return commands.sort_unstable_by_key(|command| (command.key, command.object));
    }
    let (first, count) = (commands[0].key, commands.len());
    let mut differing = commands.iter().fold(0, |bits, command| bits | (command.key ^ first));
    while differing != 0 {
        let shift = differing.trailing_zeros();
        differing &= !(((1 << DIGIT_BITS) - 1) << shift);
        let digit = |command: &Command| (command.key >> shift) as usize % (1 << DIGIT_BITS);
        let mut next = [0_u32; 1 << DIGIT_BITS];
        commands.iter().for_each(|command| next[digit(command)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        scratch.resize(count, Command::default());
        for command in commands.iter() {
            let place = &mut next[digit(command)];
            scratch[*place as usize] = *command;
            *place += 1;
        }
        std::mem::swap(commands, scratch);
    }
}
