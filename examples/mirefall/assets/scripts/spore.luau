--!strict
-- Flies in an arc, and lands as the warning beside it fills.

local Warning = require("./warning")

local Spore = { from = field.replicated(vector.zero) }

type Spore = typeof(Spore) & { entity: Entity }

local HEIGHT = 4

function Spore.lob(from: vector, to: vector)
	local spore: Spore = world.spawn("prefabs/spore.scene.json", to):script("scripts/spore.luau")
	spore.from = from - to
end

function Spore.late_update(self: Spore)
	local warning: typeof(Warning) = self.entity:script("scripts/warning.luau")
	local ball, share = self.entity:child("ball"), warning.fill
	ball.Transform.position = self.from * (1 - share) + vector.create(0, 4 * HEIGHT * share * (1 - share), 0)
	ball.enabled = share < 1
end

return Spore
