--!strict
-- Begins and ends a level, and counts its fireflies. It lies on the entity that places the map.

local Progress = require("../progress")

local Level = { title = "", music = field.asset(), next = field.asset(), caught = 0, fireflies = 0 }

type Level = typeof(Level) & { entity: Entity }

-- The camera never shows the map's outermost cells, which wall the hero in.
local MARGIN = vector.create(1.5, 1.5)

local function show_count(self: Level)
	assert(world.find("count")).Label.text = `{self.caught} / {self.fireflies}`
end

function Level.start(self: Level)
	local map = tilemap.describe(self.entity)
	assert(camera.main()).CameraFollow.bounds = { min = map.min + MARGIN, max = map.max - MARGIN }
	self.fireflies = #world.tagged("firefly")
	show_count(self)
	world.broadcast("announce", self.title)
	sound.play_music(self.music, 1)
	Progress.save()
end

function Level.on_firefly(self: Level)
	self.caught += 1
	show_count(self)
	local semitones = ({ 0, 2, 4, 7, 9 })[self.caught % 5 + 1]
	sound.play("sounds/firefly.ogg", { pitch = 0.75 * 2 ^ (semitones / 12) })
end

function Level.on_goal(self: Level)
	Progress.tally().caught += self.caught
	Progress.tally().fireflies += self.fireflies
	timer.sequence(self, { { seconds = 1.2, call = "fade_out" }, { seconds = 0.4, call = "leave" } })
end

function Level.fade_out()
	world.broadcast("close_curtain")
end

function Level.leave(self: Level)
	Progress.go_to(self.next)
end

return Level
