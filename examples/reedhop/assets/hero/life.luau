--!strict
-- A hurt hero tumbles, then wakes at the last lantern that it lit.

local Progress = require("../progress")

local Life = { feathers = field.entity(), home = vector.zero }

type Life = { entity: Entity, feathers: Entity, home: vector }

function Life.start(self: Life)
	self.home = self.entity:world_position()
end

function Life.set_home(self: Life, place: vector)
	self.home = place
end

local function set_hurt(hero: Entity, is_hurt: boolean)
	hero:set_tag("hurt", is_hurt)
	hero:set_tag("held", is_hurt)
	hero.Collider2d.ignore = if is_hurt then { "trigger" } else {}
end

function Life.hurt(self: Life)
	if self.entity:has_tag("held") then
		return
	end
	set_hurt(self.entity, true)
	self.entity:send("launch", 1.5, false)
	self.feathers:burst(14)
	sound.play("sounds/hurt.ogg")
	camera.shake(0.55)
	input.rumble(0, 0.7, 0.4, 0.2)
	timer.after(self, 0.3, "black_out")
	timer.after(self, 0.65, "wake")
end

function Life.black_out()
	world.broadcast("close_curtain")
end

function Life.wake(self: Life)
	set_hurt(self.entity, false)
	self.entity:teleport(self.home)
	self.entity.Character2d.velocity = vector.zero
	Progress.tally().tumbles += 1
	camera.snap()
	world.broadcast("open_curtain")
end

return Life
