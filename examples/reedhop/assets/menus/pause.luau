--!strict
-- Opens and closes the pause menu, which lies under this entity.

local Settings = require("./settings")

local Pause = { real_time = true, menu = field.entity() }

type Pause = { menu: Entity }

local function set_paused(self: Pause, is_paused: boolean)
	self.menu.enabled = is_paused
	time.set_paused(is_paused)
	sound.fade_bus("music", if is_paused then 0.35 else 1, 0.3)
	ui.focus(world.find("resume"))
end

function Pause.update(self: Pause)
	-- An open menu keeps Escape for `on_cancel`, but lets Start through.
	if input.pressed("pause") and (ui.menu() == nil or ui.menu() == self.menu) then
		set_paused(self, not time.paused())
	end
end

function Pause.on_cancel(self: Pause)
	set_paused(self, false)
end

function Pause.on_click(self: Pause, event: UiClick)
	if event.name == "resume" then
		set_paused(self, false)
	elseif event.name == "open_settings" then
		Settings.open(self.menu)
	elseif event.name == "leave" then
		set_paused(self, false)
		game.change_scene("menus/title.scene.json")
	end
end

return Pause
