--!strict
-- Opens and closes the pause menu, which lies under this entity.

local Settings = require("./settings")

local Pause = { real_time = true }

local function menu(): Entity
	return assert(world.find("pause"))
end

local function set_paused(paused: boolean)
	menu().enabled = paused
	time.set_paused(paused)
	ui.focus(world.find("resume"))
end

function Pause.update()
	-- An open menu keeps Escape for `on_cancel`, but lets Start through.
	if input.pressed("pause") and (ui.menu() == nil or ui.menu() == menu()) then
		set_paused(not time.paused())
	end
end

function Pause.on_cancel()
	set_paused(false)
end

function Pause.on_click(_: any, event: UiClick)
	if event.name == "resume" then
		set_paused(false)
	elseif event.name == "open_settings" then
		Settings.open(menu())
	elseif event.name == "leave" then
		time.set_paused(false)
		game.change_scene("title.scene.json")
	end
end

return Pause
