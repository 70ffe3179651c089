--!strict
-- Asks of the assets what drawing and stepping do not.

local loot = (require :: any)("loot.csv")

local Main = { notes = {} :: { any } }

type Main = typeof(Main) & { entity: Entity }

function Main.start(self: Main)
	self.notes = { #loot, self.entity, vector.one, { [2] = storage.get("best") } }
	storage.set("best", { score = 12, names = { "Teal" } })
	input.rebind("jump", { "j" })
	timer.tween(self, { field = "Transform.position", to = vector.one, seconds = 1 })
end

function Main.update(self: Main)
	tilemap.describe(self.entity)
	tilemap.find(self.entity, "Ground")
	tilemap.find_path(self.entity, tilemap.cell_at(self.entity, vector.zero), vector.create(1, 0, 0))
	tilemap.paint(self.entity, "Ground", vector.one, "sand")
	nav.raycast(nav.random_point(vector.one, 3), vector.zero)
end

return Main
