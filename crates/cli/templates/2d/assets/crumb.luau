-- Bobs up, and is eaten when the duck comes near.

local Crumb = { reach = 0.9 }

type Crumb = typeof(Crumb) & { entity: Entity }

function Crumb.start(self: Crumb)
	self.entity.Transform.scale = vector.zero
	timer.tween(self, { field = "Transform.scale", to = vector.one, seconds = 0.4, ease = "back_out" })
end

function Crumb.update(self: Crumb, dt: number)
	local duck, round = world.find("Duck"), world.find("Round")
	if duck and round and vector.magnitude(duck:world_position() - self.entity:world_position()) < self.reach then
		sound.play("gulp.wav", { pitch = 0.9 + math.random() * 0.3 })
		round:send("eaten")
		self.entity:despawn()
	end
end

return Crumb
