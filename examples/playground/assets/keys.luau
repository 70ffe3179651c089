-- The keys that both scenes have.

local Keys = { this = field.asset(), other = field.asset() }

type Keys = typeof(Keys) & { entity: Entity }

function Keys.update(self: Keys)
	if input.pressed("overlay") then
		shared.overlay = not shared.overlay
		physics2d.show_overlay(shared.overlay)
	elseif input.pressed("reset") then
		game.change_scene(self.this)
	elseif input.pressed("switch") then
		game.change_scene(self.other)
	elseif input.pressed("quit") then
		game.quit()
	end
end

return Keys
