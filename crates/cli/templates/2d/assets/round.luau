-- Throws crumbs until the time is up, and keeps the score.

local Round = { seconds = 20, crumb = field.asset("crumb.scene.json") }

type Round = typeof(Round) & { entity: Entity, left: number }

local function throw(self: Round)
	local place = vector.create(math.random() * 13 - 6.5, math.random() * 5.4 - 3.2, 0)
	world.spawn(self.crumb, place, vector.create(0, 0, math.random(-30, 30)))
end

function Round.start(self: Round)
	self.left, shared.score = self.seconds, 0
	for _ = 1, 4 do
		throw(self)
	end
end

function Round.eaten(self: Round)
	if self.left > 0 then
		shared.score += 1
		throw(self)
	end
end

function Round.update(self: Round, dt: number)
	self.left = math.max(self.left - dt, 0)
	local label = self.entity.Text
	if self.left > 0 then
		label.text = `Swim to the bread with the arrow keys   ·   {shared.score} eaten   ·   {math.ceil(self.left)} s`
	else
		local best = math.max(shared.score, storage.get("best") or 0)
		storage.set("best", best)
		label.text = `You ate {shared.score}   ·   Best {best}   ·   Space plays again`
		if input.pressed("again") then
			game.change_scene("main.scene.json")
		end
	end
	if input.pressed("quit") then
		game.quit()
	end
end

return Round
