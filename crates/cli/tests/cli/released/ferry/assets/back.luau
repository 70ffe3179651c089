--!strict
local Back = {}

function Back.start(_: typeof(Back))
	ui.set_theme("river.theme.json")
end

function Back.on_click(_: typeof(Back))
	game.change_scene("main.scene.json")
end

return Back
