local Guard = {
	health = 100,
	speed = 4,
	sight = 8,
	age = 0,
	alert = false,
	mood = "calm",
	post = vector.zero,
	heading = vector.one,
	target = field.entity(),
	keys = { "gate", "cellar" },
}

type Guard = typeof(Guard)

function Guard.update(self: Guard, dt: number)
	self.age += dt
end

return Guard
