-- The character of the 3D scene, which is seen through the overlay alone.

local Walker = { speed = 4, jump = 8 }

type Walker = typeof(Walker) & { entity: Entity }

local HELP = "The overlay in 3D   ·   Arrows walk   ·   Space jumps   ·   R resets   ·   Tab goes to 2D"

function Walker.start(self: Walker)
	physics3d.show_overlay(true)
end

function Walker.update(self: Walker)
	local body, steer = self.entity.Character3d, input.axis("move") * self.speed
	local rise = if body.on_ground and input.pressed("jump") then self.jump else body.velocity.y
	body.velocity = vector.create(steer.x, rise, -steer.y)
	if self.entity.Transform.position.y < -10 then
		self.entity.Transform.position = vector.create(0, 5, 3)
	end
end

function Walker.draw(self: Walker)
	local size = window.size()
	hud.text(vector.create(size.x / 2, size.y - 24, 0), HELP, 16)
end

return Walker
