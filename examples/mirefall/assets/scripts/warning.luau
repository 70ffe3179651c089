--!strict
-- A ring on the ground that fills, and then hurts the knights who are still in it.

local Combat = require("./combat")

local Warning = {
	seconds = 1,
	damage = 10,
	shake = 0,
	noise = field.asset("sounds/slam.ogg"),
	radius = field.replicated(1),
	fill = field.replicated(0, { step = 0.01, smooth = true }),
}

Warning.remote_calls = { explode = { to = "all" } }

type Warning = typeof(Warning) & { entity: Entity }

function Warning.update(self: Warning, dt: number)
	if self.fill == 1 then
		return
	end
	self.fill = math.min(self.fill + dt / self.seconds, 1)
	if self.fill == 1 then
		Combat.strike(self.entity, "knights", self.entity:world_position(), self.radius - 0.3, self.damage)
		self.entity:call("explode")
		timer.after(self, 1, "vanish")
	end
end

function Warning.late_update(self: Warning)
	local ring = self.entity:child("ring")
	ring.enabled, ring.Transform.scale = self.fill < 1, vector.one * self.radius * 2
	ring:set("Model.params.x", self.fill)
end

function Warning.explode(self: Warning)
	self.entity:burst(math.round(self.radius * 24))
	sound.play_from(self.noise, self.entity, { near = 12 })
	camera.shake(self.shake)
end

function Warning.vanish(self: Warning)
	self.entity:despawn()
end

return Warning
