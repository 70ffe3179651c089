-- Offers to host or join, whenever the game is offline.

local Lobby = {}

type Lobby = typeof(Lobby) & { entity: Entity }

local function widget(self: Lobby, name: string): Entity
	return assert(self.entity:find(`menu/card/{name}`))
end

function Lobby.update(self: Lobby)
	local menu, status, reason = assert(self.entity:find("menu")), net.status(), net.reason()
	menu.enabled = status == "offline" or status == "joining"
	if status == "joining" or reason then
		widget(self, "message").Label.text = reason or `Joining {net.address()}`
	end
	if input.pressed("leave") then
		net.leave()
	end
end

function Lobby.on_click(self: Lobby, event: UiClick)
	if event.name == "host" and net.is_server() then
		net.host({ address = "0.0.0.0" })
	elseif event.name == "join" then
		net.join(widget(self, "address").TextField.value)
	end
end

function Lobby.on_disconnected(self: Lobby)
	game.change_scene("pond.scene.json")
end

return Lobby
