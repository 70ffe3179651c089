-- Walks, jumps and swims. The character controller does the slopes, steps and platforms.

local Duck = { speed = 5, jump = 11.5 }

type Duck = typeof(Duck) & { entity: Entity, swimming: boolean }

function Duck.start(self: Duck)
	self.swimming = false
end

function Duck.update(self: Duck, dt: number)
	local body, steer = self.entity.Character2d, input.axis("move")
	local across = body.velocity.x + (steer.x * self.speed - body.velocity.x) * 14 * dt
	local jumps = input.pressed("jump") and (body.on_ground or self.swimming)
	body.velocity = vector.create(across, if jumps then self.jump else body.velocity.y, 0)
	body.drop_through = steer.y < -0.5

	local picture = self.entity:find("Picture")
	if picture and steer.x ~= 0 then
		picture.Sprite.flip_x = steer.x < 0
	end
end

function Duck.on_sensor_enter(self: Duck, touch: SensorEnter)
	self.swimming = self.swimming or touch.other == world.find("Water")
end

function Duck.on_sensor_exit(self: Duck, touch: SensorExit)
	self.swimming = self.swimming and touch.other ~= world.find("Water")
end

return Duck
