--!strict
-- The arena's pause menu, and the one at the end of a game.

local Rules = require("./rules")

local Menus = { real_time = true, rules = field.entity(), has_ended = false, cursor = "" }

type Menus = typeof(Menus) & { entity: Entity }

local function set_paused(self: Menus, paused: boolean)
	self.entity:child("pause").enabled = paused
	-- A friend's game goes on.
	time.set_paused(paused and net.status() == "offline")
end

function Menus.update(self: Menus)
	local rules: typeof(Rules) = assert(self.rules):script()
	if not self.has_ended and (rules.phase == "won" or rules.phase == "lost") then
		self.has_ended = true
		timer.after(self, 2, "show_ending", rules.phase == "won", rules.wave)
	elseif not self.has_ended and input.pressed("pause") then
		set_paused(self, ui.menu() == nil)
	end

	local cursor: CursorMode = if ui.menu() then "visible" else "captured"
	if cursor ~= self.cursor then
		self.cursor = cursor
		window.set_cursor(cursor)
	end
end

function Menus.show_ending(self: Menus, has_won: boolean, wave: number)
	set_paused(self, false)
	self.entity:child("ending").enabled = true
	self.entity:child("ending/card/verdict").Label.text = if has_won then "Victory" else "Defeat"
	self.entity:child("ending/card/tale").Label.text = if has_won
		then "The Mire King has fallen."
		else `The mire closed over you in wave {wave}.`
end

function Menus.on_cancel(self: Menus)
	set_paused(self, false)
end

function Menus.on_click(self: Menus, event: UiClick)
	sound.play("sounds/click.ogg")
	set_paused(self, false)
	if event.name == "again" then
		assert(self.rules):call("play_again")
	elseif event.name == "leave" and net.status() == "offline" then
		game.change_scene("title.scene.json")
	elseif event.name == "leave" then
		net.leave()
	end
end

function Menus.on_disconnected(self: Menus)
	game.change_scene("title.scene.json")
end

return Menus
