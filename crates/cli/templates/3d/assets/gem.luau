-- Spins, and is taken when the duck touches it.

local Gem = { degrees_a_second = 90 }

type Gem = typeof(Gem) & { entity: Entity, angle: number }

function Gem.start(self: Gem)
	self.angle = 0
end

function Gem.update(self: Gem, dt: number)
	self.angle += self.degrees_a_second * dt
	self.entity.Transform.rotation = vector.create(0, self.angle, 0)
end

function Gem.on_sensor_enter(self: Gem, touch: SensorEnter)
	if touch.other == world.find("Duck") then
		sound.play("gulp.wav", { pitch = 1.4 })
		self.entity:despawn()
	end
end

return Gem
