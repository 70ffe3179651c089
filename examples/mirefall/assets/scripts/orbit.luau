--!strict
-- Turns this machine's camera about its own knight, and tells that knight which way is ahead.

local Combat = require("./combat")
local Knight = require("./knight")

local Orbit = { degrees_a_pixel = 0.15, degrees_a_second = 170 }

type Orbit = typeof(Orbit) & { entity: Entity }

function Orbit.update(self: Orbit, dt: number)
	local own = Combat.own_knight()
	if not own then
		return
	end
	camera.follow(own)
	if not ui.menu() then
		local mouse, stick = input.mouse_motion() * self.degrees_a_pixel, input.axis("look") * self.degrees_a_second * dt
		camera.orbit(mouse.x + stick.x, mouse.y - stick.y * 0.5)
	end
	local knight: typeof(Knight) = own:script("scripts/knight.luau")
	knight.view = camera.heading(vector.create(0, 1, 0))
end

return Orbit
