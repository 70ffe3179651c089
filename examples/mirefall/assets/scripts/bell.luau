--!strict
-- Starts the fight when it is struck, so the players choose when they are ready. Then it sinks out of their way.

local Bell = { has_rung = false }

Bell.remote_calls = { ring = { to = "all" } }

type Bell = typeof(Bell) & { entity: Entity }

function Bell.hurt(self: Bell)
	self.entity:call("ring")
	if not self.has_rung then
		self.has_rung = true
		world.broadcast("begin")
		timer.sequence(self, {
			{ seconds = 1.2 },
			{ field = "Transform.position.y", to = -2.6, seconds = 1.6, ease = "quad_in", call = "vanish" },
		})
	end
end

function Bell.vanish(self: Bell)
	self.entity:despawn()
end

function Bell.ring(self: Bell)
	local bronze = self.entity:child("bronze")
	sound.play("sounds/bell.ogg")
	timer.tween(self, { entity = bronze, field = "Model.params.x", from = 1, to = 0, seconds = 0.3 })
	timer.tween(self, {
		entity = bronze,
		field = "Transform.rotation",
		from = vector.create(40, 0, 0),
		to = vector.zero,
		seconds = 2.5,
		ease = "elastic_out",
	})
end

return Bell
