--!strict
-- Takes blows at the server, and shows them on every machine. It sends `stagger` or `die` to the entity's other scripts.

local Combat = require("./combat")

local Health = {
	most = field.replicated(30),
	lost = field.replicated(0),
	cry = field.asset("sounds/hit.ogg"),
	flash = 1,
	number_color = "#f6efd6",
}

Health.remote_calls = { show_blow = { to = "all" } }

type Health = typeof(Health) & { entity: Entity }

local UNTOUCHABLE: { [string]: boolean } = { Roll = true, Rise = true, Die = true, Cheer = true }

function Health.hurt(self: Health, damage: number, attacker: Entity)
	if UNTOUCHABLE[Combat.state(self.entity)] then
		return
	end
	self.lost = math.min(self.lost + damage, self.most)
	self.entity:call("show_blow", damage)
	if self.lost == self.most then
		animation.play(self.entity, "Die", { fade = 0.05 })
		self.entity:send("die")
	else
		local away = Combat.between(attacker, self.entity)
		self.entity:send("stagger", away / math.max(vector.magnitude(away), 0.1), damage)
	end
end

function Health.heal(self: Health, points: number)
	self.lost = math.max(self.lost - points, 0)
	if Combat.state(self.entity) == "Die" then
		animation.play(self.entity, "Move", { fade = 0.5 })
	end
end

function Health.show_blow(self: Health, damage: number)
	local place = self.entity:world_position()
	timer.tween(self, { field = "Model.params.x", from = self.flash, to = 0, seconds = 0.16, ease = "quad_out" })
	sound.play_at(self.cry, place, { pitch = 0.9 + math.random() * 0.25, near = 12 })
	camera.shake(if self.entity:is_mine() then 0.5 else 0.15)
	world.spawn("prefabs/sparks.scene.json", place + vector.create(0, 0.8, 0))

	local number = world.spawn("prefabs/number.scene.json", place + vector.create(math.random() - 0.5, 1.6 + math.random() * 0.4, 0))
	number.Label.text, number.Style.color = tostring(damage), self.number_color
end

-- How much of a fighter's life is left, from 0 to 1.
function Health.share(fighter: Entity): number
	local health: Health = fighter:script("scripts/health.luau")
	return 1 - health.lost / health.most
end

return Health
